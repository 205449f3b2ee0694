import StubdTestSupport

extension Folder {
    /// Each command of `stubd --help`, with each flag of its own `--help`.
    func flagsInHelp() throws -> [(command: String, flag: String)] {
        try stubd("--help").output.matches(of: /\n  ([a-z]+)\s/).map { String($0.1) }.flatMap { command in
            try stubd(command, "--help").output.matches(of: /\n  (--[a-z-]+)/).map { (command, String($0.1)) }
        }
    }
}
