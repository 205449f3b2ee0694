extension Template {
    /// One engine serves native stubs and WireMock's mappings. Where the two differ, this says whose rule holds.
    package enum Dialect: Hashable, Sendable {
        case native
        /// Nothing is escaped, lines are kept as written, and values compare and print as they do in Java.
        /// An alias makes a helper answer to a further name.
        case wireMock(aliases: [String: String])

        package static var helperNames: [String] { Helper.named.keys.sorted() }

        package var isWireMock: Bool { self != .native }

        func helper(named name: String) -> Helper? {
            guard case .wireMock(let aliases) = self else { return Helper.named[name] }
            // WireMock has no such helper, and so its templates often have such a variable.
            return name == "uuid" && aliases[name] == nil ? nil : Helper.named[aliases[name] ?? name]
        }
    }
}
