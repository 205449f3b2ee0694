import Foundation
import StubdClient
import Testing

@Suite(.serialized) struct FrozenResults {
    private let bench: Bench
    private let api: Stubd

    init() async throws {
        bench = try Bench()
        api = try await bench.launch()
    }

    private func record(_ visit: Visit) async throws -> RecordedRequest {
        try await visit.send(to: api)
        let id: Int = try #require(try await api.requests().last).id
        return try await api.request(id: id)
    }

    private func failure(_ call: () async throws -> Any) async throws -> StubdError {
        try await #require(throws: StubdError.self) { _ = try await call() }
    }

    @Test func aRequest() async throws {
        let ada = #"{"name":"Ada"}"#
        try await api.stub(.post("/**").responds(.text("ok").status(.created).header("X-B", "2")).id("a"))
        let request = try await record(Visit(target: "/a%20b?q=1", method: "POST", headers: ["X-A": "1"], body: ada))
        let (time, decoded): (Date, User) = (request.time, try request.decode())
        #expect(time > Date(timeIntervalSince1970: 0) && decoded == User())
        expect(try request.decode(User.self, decoder: JSONDecoder()), is: User.self, User())
        expect(request.httpVersion, is: String.self, "HTTP/1.1")
        expect(request.method, is: Stub.Method.self, .post)
        expect([request.url, request.path], is: [String].self, ["/a%20b?q=1", "/a b"])
        expect(request.query, is: [String: [String]].self, ["q": ["1"]])
        expect(request.headers["x-a"], is: [String]?.self, ["1"])
        expect(request.header("X-A"), is: String?.self, "1")
        expect(request.body, is: Data.self, Data(ada.utf8))
        expect(request.text, is: String?.self, ada)
        expect(request.json, is: JSONValue?.self, ["name": "Ada"])
        expect(request.isBodyDropped, is: Bool.self, false)
        expect(request.messages, is: [Data].self, [])
        expect(request.stubID, is: String?.self, "a")
        expect(request.upstream, is: URL?.self, nil)

        let response: RecordedRequest.Response = try #require(request.response)
        let duration: TimeInterval = response.duration
        #expect(duration >= 0)
        expect(response.status, is: Stub.Status?.self, .created)
        expect(response.fault, is: Stub.Fault?.self, nil)
        expect(response.headers?["x-b"], is: [String]?.self, ["2"])
        expect(response.body, is: Data?.self, Data("ok".utf8))

        let part: RecordedRequest.Part = try #require(try await record(.upload).parts.first)
        expect([part.name, part.filename, part.contentType], is: [String?].self, ["f", "a.txt", "text/plain"])
        expect(part.size, is: Int.self, 3)
        let journal = try await api.journal(limit: 1)
        expect([journal.requests.count, journal.total, journal.dropped], is: [Int].self, [1, 2, 0])
    }

    @Test func aNearMissAndItsStub() async throws {
        let miss: RecordedRequest.NearMiss = try #require(try await record("/motd?day=2").nearMisses.first)
        let difference: RecordedRequest.NearMiss.Difference = try #require(miss.differences.first)
        expect([miss.stubID, difference.field, difference.expected], is: [String].self, ["motd", "query.day", "1"])
        expect(difference.actual, is: String?.self, "2")

        try await Visit(target: "/motd?day=1").send(to: api)
        let stub = try await api.registeredStub(id: "motd")
        let source: RegisteredStub.Source = try #require(stub.source)
        let (file, definition): (String, JSONValue) = (source.file, stub.definition)
        #expect(file.hasSuffix("api.json") && definition["body"] == "Rest")
        expect(miss.source, is: RegisteredStub.Source?.self, source)
        expect([stub.hits, source.line], is: [Int].self, [1, 1])
        expect(stub.id, is: String.self, "motd")
    }

    @Test func theDaemonAndItsScopes() async throws {
        let health = try await api.health()
        let version: String = health.version
        #expect(!version.isEmpty)
        expect([health.stubs, health.problems], is: [Int].self, [1, 0])

        let scope = try await api.scope(name: "n", stubs: [.get("/").responds(.empty.held("gate"))], port: .automatic)
        let info = try #require(try await api.scopes().first)
        expect(scope.scopeID, is: String?.self, info.id)
        expect(info.name, is: String?.self, "n")
        expect(info.port, is: Int?.self, scope.url.port)
        expect(info.url, is: URL.self, scope.url)
        expect(scope.launchEnvironment["STUBD_URL"], is: String?.self, scope.url.absoluteString)
        let hold = try #require(try await scope.holds().first)
        let fields: (String, Bool, Int) = (hold.name, hold.isEngaged, hold.waiting)
        #expect(fields == ("gate", true, 0))
        let taken: Stubd.ScopePort = .fixed(try #require(info.port))
        #expect(try await failure { try await api.scope(port: taken) }.status == 409)
    }

    @Test func eventsEndWithTheirScope() async throws {
        let scope = try await api.scope()
        let events = try await scope.events()
        try await Visit(target: "/a").send(to: scope)
        try await scope.reset()
        try await scope.close()
        var (names, requests): ([Stubd.Event.Name], [RecordedRequest?]) = ([], [])
        for await event in events where [.request, .reset].contains(event.name) {
            names.append(event.name)
            requests.append(event.request)
        }
        #expect(names == [.request, .reset] && requests.map { $0?.path } == ["/a", nil])
    }

    @Test func errors() async throws {
        let refused = try await failure { try await api.stub(manifest: #"{"path": "/", "status": 1}"#) }
        expect(refused.kind, is: StubdError.Kind.self, .refused)
        expect(refused.status, is: Int?.self, 422)
        let message: String = refused.message
        expect([refused.description, refused.debugDescription], is: [String].self, [message, message])
        expect(refused.errorDescription, is: String?.self, message)
        let problem: Stubd.Problem = try #require(refused.problems.first)
        let (cause, line, column): (String, Int, Int) = (problem.message, problem.line, problem.column)
        #expect(problem.description.contains(cause) && line == 1 && column > 1)
        expect(problem.severity, is: Stubd.Problem.Severity.self, .error)
        expect(problem.file, is: String?.self, nil)

        #expect(try await failure { try await api.verify(.get("/never")) }.kind == .verificationFailed)
        #expect(try await failure { try await api.stub(.get("/").responds(.json(Double.nan))) }.kind == .invalidValue)
        #expect(try await failure { try await Stubd.launch(executable: bench.stubs) }.kind == .launchFailed)
        let waiting = Task { [api] in try await api.verify(.get("/never"), within: 3600) }
        waiting.cancel()
        await #expect(throws: CancellationError.self) { try await waiting.value }
        let stranger = Stubd(url: api.url.appendingPathComponent("elsewhere"))
        try await api.stub(.any().responds(.text("not stubd")))
        #expect(try await failure { try await stranger.health() }.kind == .unreachable)
    }

    @Test func aToken() async throws {
        let guarded = try await Stubd.launch(
            [bench.stubs], arguments: ["--token", "sesame"], executable: bench.program)
        #expect(try await Stubd(url: guarded.url, token: "sesame").state() == [:])
        #expect(try await failure { try await Stubd(url: guarded.url, token: "wrong").state() }.status == 401)
        try await guarded.close()
    }
}
