// The flags that scripts pass to WireMock.
extension Option {
    static let rootDir = Option("root-dir", "DIR", "A WireMock root, with mappings and __files in it.")
    static let globalTemplating = Option("global-response-templating", "Make a template of every mapping's response.")
    static let localTemplating = Option(
        "local-response-templating", "Only where a mapping names the transformer, which is the default.")
    static let noTemplating = Option("disable-response-templating", "Make a template of no mapping's response.")
    static let helperAlias = Option(
        "helper-alias", "NAME=HELPER", repeatable: true, "Lets a helper stand in for one of your own in mappings.")

    static let bindAddress = Option("bind-address", "ADDRESS", "WireMock's name for --host.")
    static let httpsPort = Option("https-port", "N", "A second port. Like the first, it speaks HTTP and HTTPS.")
    static let proxyAll = Option("proxy-all", "URL", "WireMock's name for --upstream.")
    static let stubCORS = Option("enable-stub-cors", "Let any web origin read stubs, but not call the control API.")
    static let noJournal = Option("no-request-journal", "The same as --journal-size 0.")
    static let journalEntries = Option("max-request-journal-entries", "N", "WireMock's name for --journal-size.")
    static let noRequestLog = Option("disable-request-logging", "The same as --log quiet.")

    static let forLoadingMappings = [rootDir, globalTemplating, localTemplating, noTemplating, helperAlias]
    static let forServingMappings = [
        bindAddress, httpsPort, proxyAll, stubCORS, noJournal, journalEntries, noRequestLog,
    ]

    var isForWireMock: Bool { (Self.forLoadingMappings + Self.forServingMappings).contains(self) }
}
