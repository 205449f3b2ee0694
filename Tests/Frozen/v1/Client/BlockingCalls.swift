import Foundation
import StubdClient
import Testing

/// On the main thread, as in a UI test, where they keep no cooperative thread waiting.
@MainActor @Suite(.serialized) struct FrozenBlockingCalls {
    private let bench: Bench
    private let api: Stubd

    init() async throws {
        bench = try Bench()
        api = try await bench.launch()
    }

    @Test func stubs() throws {
        let api: Stubd = try Stubd.launch([bench.stubs], arguments: bench.arguments, executable: bench.program)
        let first: [RegisteredStub] = try api.stub(.get("/a").responds().id("a"), .get("/b").responds().id("b"))
        #expect(first.map(\.id) == ["a", "b"])
        let bundle = try #require(Bundle(url: bench.fixtures))
        let (list, json): ([Stub], Data) = ([.get("/c").responds()], Data("{}".utf8))
        let more: [[RegisteredStub]] = try [
            api.stub(list), api.stub(list, defaults: .any().responds(.status(.accepted))),
            api.stub(manifest: #"{"path": "/d"}"#), api.stub(endpoint: Endpoint.user),
            api.stub(endpoint: Endpoint.user, in: bundle), api.stubRequest(path: "/e", jsonData: json),
            api.stubRequest(path: "/e", jsonData: json, verb: .post, status: .created),
        ]
        #expect(more.map(\.count) == [1, 1, 1, 1, 1, 1, 1])
        for visit in ["/c", "/d", "/user", "/e", Visit(target: "/e", method: "POST")] { try visit.start(to: api) }
        try api.verify(.any().matched(true), count: 5, within: 60)

        let replaced: RegisteredStub = try api.replaceStub(id: "a", with: .get("/z").responds())
        let overridden: RegisteredStub = try api.overrideStub(id: "a", with: .status(503))
        #expect(replaced.id == "a" && overridden.id == "a")
        try api.removeOverride(id: "a")
        try api.removeStub(id: "b")
        #expect(throws: StubdError.self) { try api.registeredStub(id: "b") }
        let only: [RegisteredStub] = try api.replaceAllStubs(with: [.get("/y").responds().id("y")])
        let found: RegisteredStub = try api.registeredStub(id: "y")
        #expect(only.map(\.id) == [found.id])
        try api.removeAllStubs()
        let left: [RegisteredStub] = try api.registeredStubs()
        #expect(left.map(\.id) == ["motd"])
        try api.close()
        #expect(throws: StubdError.self) { try api.health() }
    }

    @Test func scopes() throws {
        let (plain, full): (Stubd, Stubd) = try (
            api.scope(),
            api.scope(name: "n", stubs: [.get("/a").responds().id("a")], state: ["a": "1"], ttl: 600, port: .pathPrefix)
        )
        #expect(plain.url.port != api.url.port && full.url.port == api.url.port)
        let open: [Stubd.ScopeInfo] = try api.scopes()
        #expect(Set(open.map(\.id)) == Set([plain, full].compactMap(\.scopeID)))
        #expect(try full.registeredStub(id: "a").hits == 0)
        expect(try full.updateState(["a": nil, "b": "2"]), is: [String: String].self, ["b": "2"])
        try full.replaceState(with: ["c": "3"])
        expect(try full.state(), is: [String: String].self, ["c": "3"])
        try full.reset()
        #expect(try full.state() == ["a": "1"])
        for scope in [plain, full, full] { try scope.close() }

        let count: Int = try api.withScope { (scope: Stubd) in try scope.scopes().count }
        let names: [String?] = try api.withScope(name: "m") { try $0.scopes().map(\.name) }
        #expect(count == 1 && names == ["m"])
        #expect(try api.scopes().isEmpty)
    }

    @Test func holdsAndTheJournal() throws {
        try api.stub(.get("/*").responds(.empty.held("gate")))
        for path in ["/a", "/b"] {
            try Visit(target: path).start(to: api)
            try api.verify(.get(path), within: 60)
        }
        let holds: [Stubd.Hold] = try api.holds()
        #expect(holds.map(\.waiting) == [2])
        expect(try api.release("gate", count: 1), is: Int.self, 1)
        #expect(try api.release("gate") == 1)
        try api.engage("gate")
        #expect(try api.holds().map(\.isEngaged) == [true])

        let both: [[RecordedRequest]] = try [
            api.verify(.any()), api.verify(.any(), count: 2), api.requests(), api.requests(.get("/*")),
            api.verify(.any(), atLeast: 1, atMost: 2, within: 60, settle: 0.01),
            api.verify(sequence: [.get("/a"), .get("/b")]), api.verify(sequence: [.any(), .any()], within: 60),
            api.journal().requests,
        ]
        for requests in both { #expect(requests.map(\.path) == ["/a", "/b"]) }
        #expect(throws: StubdError.self) { try api.verify(sequence: [.get("/b"), .get("/a")]) }
        let first: RecordedRequest = try api.request(id: #require(both[0].first).id)
        let later: Stubd.Journal = try api.journal(matching: .any(), since: first.id, limit: 1)
        #expect(first.path == "/a" && later.requests.map(\.path) == ["/b"])
        #expect(try json(api.har())["log"]?["entries"]?[1] != nil)
        try api.removeAllRequests()
        #expect(try api.requests().isEmpty)
    }

    @Test func settingsAndStreams() throws {
        try api.updateSettings(.delay(0.25), .seed(7))
        let settings: [String: JSONValue] = try api.settings()
        #expect(settings["delay"] == 250 && settings["seed"] == 7)
        try api.replaceSettings(with: [.seed(8)])
        #expect(try api.settings()["seed"] == 8)

        let events: Stubd.Events = try api.events()
        try api.stub(.get("/live").responds(.events(keepOpen: true)))
        let event: Stubd.Event? = events.next(timeout: 60)
        #expect(event?.name == .stubs)
        try Visit(target: "/live").start(to: api)
        try api.verify(.get("/live"), within: 60)
        expect(try api.push(.close(), to: "/live"), is: Int.self, 1)
    }

    @Test func housekeeping() throws {
        let health: Stubd.Health = try api.health()
        #expect(health.stubs == 1)
        let none: [[Stubd.Problem]] = try [api.problems(), api.reload(), api.check(manifest: "[]")]
        #expect(none == [[], [], []])
        #expect(try api.check(manifest: #"{"path": "/", "status": 1}"#).map(\.severity) == [.error])
        let (schema, description, authority): (Data, Data, Data) = try (
            api.manifestSchema(), api.openAPIDescription(), api.certificateAuthority()
        )
        #expect(try json(schema)["$schema"] != nil && json(description)["openapi"] != nil)
        #expect(authority.starts(with: "-----BEGIN CERTIFICATE-----".utf8))
    }

    /// Only compiled: it would start whichever stubd is installed.
    private func launchWithDefaults() throws -> Stubd { try Stubd.launch() }
}
