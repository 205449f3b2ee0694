import Foundation
import StubdClient
import Testing

@Suite(.serialized) struct FrozenAsyncCalls {
    private let bench: Bench
    private let api: Stubd

    init() async throws {
        bench = try Bench()
        api = try await bench.launch()
    }

    @Test func stubs() async throws {
        let api: Stubd = try await Stubd.launch([bench.stubs], arguments: bench.arguments, executable: bench.program)
        let first: [RegisteredStub] = try await api.stub(.get("/a").responds().id("a"), .get("/b").responds().id("b"))
        #expect(first.map(\.id) == ["a", "b"])
        let bundle = try #require(Bundle(url: bench.fixtures))
        let (list, json): ([Stub], Data) = ([.get("/c").responds()], Data("{}".utf8))
        let more: [[RegisteredStub]] = try await [
            api.stub(list), api.stub(list, defaults: .any().responds(.status(.accepted))),
            api.stub(manifest: #"{"path": "/d"}"#), api.stub(endpoint: Endpoint.user),
            api.stub(endpoint: Endpoint.user, in: bundle), api.stubRequest(path: "/e", jsonData: json),
            api.stubRequest(path: "/e", jsonData: json, verb: .post, status: .created),
        ]
        #expect(more.map(\.count) == [1, 1, 1, 1, 1, 1, 1])
        for visit in ["/c", "/d", "/user", "/e", Visit(target: "/e", method: "POST")] { try visit.start(to: api) }
        try await api.verify(.any().matched(true), count: 5, within: 60)

        let replaced: RegisteredStub = try await api.replaceStub(id: "a", with: .get("/z").responds())
        let overridden: RegisteredStub = try await api.overrideStub(id: "a", with: .status(503))
        #expect(replaced.id == "a" && overridden.id == "a")
        try await api.removeOverride(id: "a")
        try await api.removeStub(id: "b")
        await #expect(throws: StubdError.self) { try await api.registeredStub(id: "b") }
        let only: [RegisteredStub] = try await api.replaceAllStubs(with: [.get("/y").responds().id("y")])
        let found: RegisteredStub = try await api.registeredStub(id: "y")
        #expect(only.map(\.id) == [found.id])
        try await api.removeAllStubs()
        let left: [RegisteredStub] = try await api.registeredStubs()
        #expect(left.map(\.id) == ["motd"])
        try await api.close()
        await #expect(throws: StubdError.self) { try await api.health() }
    }

    @Test func scopes() async throws {
        let (plain, full): (Stubd, Stubd) = try await (
            api.scope(),
            api.scope(name: "n", stubs: [.get("/a").responds().id("a")], state: ["a": "1"], ttl: 600, port: .pathPrefix)
        )
        #expect(plain.url.port != api.url.port && full.url.port == api.url.port)
        let open: [Stubd.ScopeInfo] = try await api.scopes()
        #expect(Set(open.map(\.id)) == Set([plain, full].compactMap(\.scopeID)))
        #expect(try await full.registeredStub(id: "a").hits == 0)
        expect(try await full.updateState(["a": nil, "b": "2"]), is: [String: String].self, ["b": "2"])
        try await full.replaceState(with: ["c": "3"])
        expect(try await full.state(), is: [String: String].self, ["c": "3"])
        try await full.reset()
        #expect(try await full.state() == ["a": "1"])
        for scope in [plain, full, full] { try await scope.close() }

        let count: Int = try await api.withScope { (scope: Stubd) in try await scope.scopes().count }
        let names: [String?] = try await api.withScope(name: "m", isolation: #isolation) {
            try await $0.scopes().map(\.name)
        }
        #expect(count == 1 && names == ["m"])
        #expect(try await api.scopes().isEmpty)
    }

    @Test func holdsAndTheJournal() async throws {
        try await api.stub(.get("/*").responds(.empty.held("gate")))
        for path in ["/a", "/b"] {
            try Visit(target: path).start(to: api)
            try await api.verify(.get(path), within: 60)
        }
        let holds: [Stubd.Hold] = try await api.holds()
        #expect(holds.map(\.waiting) == [2])
        expect(try await api.release("gate", count: 1), is: Int.self, 1)
        #expect(try await api.release("gate") == 1)
        try await api.engage("gate")
        #expect(try await api.holds().map(\.isEngaged) == [true])

        let both: [[RecordedRequest]] = try await [
            api.verify(.any()), api.verify(.any(), count: 2), api.requests(), api.requests(.get("/*")),
            api.verify(.any(), atLeast: 1, atMost: 2, within: 60, settle: 0.01),
            api.verify(sequence: [.get("/a"), .get("/b")]), api.verify(sequence: [.any(), .any()], within: 60),
            api.journal().requests,
        ]
        for requests in both { #expect(requests.map(\.path) == ["/a", "/b"]) }
        await #expect(throws: StubdError.self) { try await api.verify(sequence: [.get("/b"), .get("/a")]) }
        let first: RecordedRequest = try await api.request(id: #require(both[0].first).id)
        let later: Stubd.Journal = try await api.journal(matching: .any(), since: first.id, limit: 1)
        #expect(first.path == "/a" && later.requests.map(\.path) == ["/b"])
        #expect(try json(await api.har())["log"]?["entries"]?[1] != nil)
        try await api.removeAllRequests()
        #expect(try await api.requests().isEmpty)
    }

    @Test func settingsAndStreams() async throws {
        try await api.updateSettings(.delay(0.25), .seed(7))
        let settings: [String: JSONValue] = try await api.settings()
        #expect(settings["delay"] == 250 && settings["seed"] == 7)
        try await api.replaceSettings(with: [.seed(8)])
        #expect(try await api.settings()["seed"] == 8)

        let events: Stubd.Events = try await api.events()
        try await api.stub(.get("/live").responds(.events(keepOpen: true)))
        var iterator: Stubd.Events.AsyncIterator = events.makeAsyncIterator()
        let event: Stubd.Event? = await iterator.next()
        #expect(event?.name == .stubs)
        try Visit(target: "/live").start(to: api)
        try await api.verify(.get("/live"), within: 60)
        expect(try await api.push(.close(), to: "/live"), is: Int.self, 1)
    }

    @Test func housekeeping() async throws {
        let health: Stubd.Health = try await api.health()
        #expect(health.stubs == 1)
        let none: [[Stubd.Problem]] = try await [api.problems(), api.reload(), api.check(manifest: "[]")]
        #expect(none == [[], [], []])
        #expect(try await api.check(manifest: #"{"path": "/", "status": 1}"#).map(\.severity) == [.error])
        let (schema, description, authority): (Data, Data, Data) = try await (
            api.manifestSchema(), api.openAPIDescription(), api.certificateAuthority()
        )
        #expect(try json(schema)["$schema"] != nil && json(description)["openapi"] != nil)
        #expect(authority.starts(with: "-----BEGIN CERTIFICATE-----".utf8))
    }

    /// Only compiled: it would start whichever stubd is installed.
    private func launchWithDefaults() async throws -> Stubd { try await Stubd.launch() }
}
