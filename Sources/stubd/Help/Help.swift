enum Help {
    /// For one command, or for all.
    static func text(for command: Command?) -> String {
        var sections: [String]
        if let command {
            sections = ["\(command.summary)\n\nUsage: \(usage(of: command))"]
        } else {
            sections = [
                "stubd is an HTTP stub server for tests.\n\nUsage: stubd [COMMAND] [OPTION…] [PATH…]",
                "Commands (serve is the default; COMMAND --help says more):\n"
                    + table(Command.allCases.map { ("\($0.rawValue) \($0.operands)", $0.summary) }),
            ]
        }
        let options = (command ?? .serve).options
        let rows = options.map {
            (
                $0.flag + ($0.valueName.map { " " + $0 } ?? ""),
                $0.summary + ($0.kind == .repeatable ? " Repeatable." : "")
            )
        }
        sections.append("Options:\n" + table(rows + [("--help", "Show this."), ("--version", "Show the version.")]))
        if let example = options.last(where: { $0.name.contains("-") }) ?? options.last {
            sections.append(
                "Each option is also a variable and a key of the configuration file:\n"
                    + "\(example.flag) wins over \(example.variable), and that over \"\(example.key)\".")
        }
        return sections.joined(separator: "\n\n")
    }

    private static func usage(of command: Command) -> String {
        ["stubd", command.rawValue, command.options.isEmpty ? "" : "[OPTION…]", command.operands].filter { !$0.isEmpty }
            .joined(separator: " ")
    }

    private static func table(_ rows: [(String, String)]) -> String {
        let width = rows.map(\.0.count).max() ?? 0
        return rows.map { "  \($0)\(String(repeating: " ", count: width - $0.count))  \($1)" }.joined(separator: "\n")
    }
}
