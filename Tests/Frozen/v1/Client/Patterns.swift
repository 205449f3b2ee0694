import Foundation
import StubdClient
import Testing

/// Each pattern must find one request and pass over another.
@Suite(.serialized) struct FrozenPatterns {
    private typealias Row = (pattern: RequestPattern, hit: Visit, miss: Visit)

    private let bench: Bench
    private let api: Stubd

    init() async throws {
        bench = try Bench()
        api = try await bench.launch()
    }

    private func check(_ rows: [Row]) async throws {
        for (index, row) in rows.enumerated() {
            try await api.replaceAllStubs(with: [row.pattern.responds()])
            let statuses = try await [row.hit.send(to: api).status, row.miss.send(to: api).status]
            #expect(statuses == [200, 404], "row \(index)")
        }
    }

    @Test func methodsAndPaths() async throws {
        func root<Root: RequestPatternRoot>(_: Root.Type) -> RequestPattern { Root.get("/a") }
        try await check([
            (root(Stub.self), "/a", "/b"), (root(RequestPattern.self), "/a", "/b"), (.get("/{id}"), "/a", "/a/b"),
            (.post("/"), Visit(method: "POST"), "/"), (.put("/"), Visit(method: "PUT"), "/"),
            (.patch("/"), Visit(method: "PATCH"), "/"), (.delete("/"), Visit(method: "DELETE"), "/"),
            (.any("/"), Visit(method: "PUT"), "/a"), (.request(.options, "/"), Visit(method: "OPTIONS"), "/"),
            (.request([.put, .get], "/"), "/", Visit(method: "DELETE")),
            (.any().path(.endsWith("z")), "/a/z", "/a"), (.any().pathExtension("png", "gif"), "/a.gif", "/a.txt"),
            (.get("/").host(try #require(api.url.host)), "/", "/a"),
        ])
        #expect(try await api.requests(.any().host("other.test")).isEmpty)
    }

    @Test func matchers() async throws {
        let word = "b"
        let rows: [(matcher: ValueMatcher, hit: String, miss: String)] = [
            ("a", "=a", "=b"), ("a\(word)", "=ab", "=a"), (1, "=1", "=2"), (1.5, "=1.5", "=1"),
            (true, "=true", "=false"), (["a", 1], "=1&q=a", "=a"), (.equals(word), "=b", "=a"),
            (.oneOf([1, 2]), "=2", "=3"), (.exactly(["a", "b"]), "=b&q=a", "=a"), (.contains("b"), "=abc", "=a"),
            (.startsWith("a"), "=ab", "=ba"), (.endsWith("a"), "=ba", "=ab"), (.regex("^a+$"), "=aa", "=ab"),
            (.greaterThan(1), "=2", "=1"), (.atLeast(1.5), "=1.5", "=1"), (.lessThan(1), "=0", "=1"),
            (.atMost(1), "=1", "=2"), (.present, "=a", "x=a"), (.absent, "x=a", "=a"), (.empty, "", "=a"),
            (.not("a"), "=b", "=a"), (.allOf(.contains("a"), .contains("b")), "=ab", "=a"),
            (.anyOf("a", "b"), "=b", "=c"), (.equals("a").ignoringCase(), "=A", "=b"),
        ]
        try await check(
            rows.map {
                (.get("/").query("q", $0.matcher), Visit(target: "/?q" + $0.hit), Visit(target: "/?q" + $0.miss))
            })
    }

    @Test func namedValues() async throws {
        let (one, any): (Int, RequestPattern) = (1, .any())
        let (header, cookie) = (Visit(headers: ["X-A": "1"]), Visit(headers: ["Cookie": "a=1"]))
        let form = Visit.post("a=1", as: "application/x-www-form-urlencoded")
        try await api.updateState(["a": "1"])
        try await check([
            (any.query("a", one), "/?a=1&b=2", "/"), (any.exactQuery(["a": 1]), "/?a=1", "/?a=1&b=2"),
            (any.header("x-a", .present), header, "/"), (any.header("X-A", one), header, "/"),
            (any.cookie("a", .present), cookie, "/"), (any.cookie("a", one), cookie, "/"),
            (any.form("a", .present), form, "/"), (any.form("a", one), form, "/"),
            (.get("/").state("a", .present), "/", "/a"), (.get("/").state("a", one), "/", "/a"),
            (any.file("f"), .upload, form),
            (any.file("f", filename: "a.txt", contentType: "text/plain", size: 3), .upload, form),
        ])
        try await api.replaceAllStubs(with: [any.state("a", .absent).responds(), any.state("a", one + 1).responds()])
        #expect(try await Visit().send(to: api).status == 404)
    }

    @Test func bodies() async throws {
        let (any, name, encoder): (RequestPattern, String, JSONEncoder) = (.any(), "Ada", JSONEncoder())
        let members: [String: any Encodable] = ["name": name, "n": 1]
        let (ada, more) = (Visit.post(#"{"name":"Ada"}"#), Visit.post(#"{"name":"Ada","n":1}"#))
        let query = Visit.post(#"{"query":"query A { a }","variables":{"n":1}}"#, as: "application/json")
        try await check([
            (any.body(.contains("Ada")), ada, "/"), (any.json(["n": 1]), more, ada), (any.json(User()), more, "/"),
            (any.json(User(), encoder: encoder), more, "/"), (any.json(members), more, ada),
            (any.json(Data(#"{"n":1}"#.utf8)), more, ada), (any.exactJSON(["name": "Ada"]), ada, more),
            (any.exactJSON(User()), ada, more), (any.exactJSON(User(), encoder: encoder), ada, more),
            (any.json([1, 2]).ignoringArrayOrder(), .post("[2,1]"), .post("[2]")), (any.jsonPath("$.n", 1), more, ada),
            (any.xml("<a><b/></a>"), .post("<a> <b/> </a>"), .post("<a/>")),
            (any.xPath("/n:a", "b").xmlNamespace("n", "urn:n"), .post(#"<a xmlns="urn:n">b</a>"#), .post("<a>b</a>")),
            (any.graphQL(operation: "A"), query, ada), (any.graphQL(variables: ["n": 1]), query, ada),
        ])
    }

    @Test func whatOnlyTheJournalKnows() async throws {
        for visit: Visit in ["/motd?day=1", "/other"] { try await visit.send(to: api) }
        #expect(try await api.requests(.any().answered(by: "motd")).map(\.path) == ["/motd"])
        #expect(try await api.requests(.any().matched(false)).map(\.path) == ["/other"])
        let messages: [MessagePattern] = [
            .any, .text("a"), .json([1]).ignoringArrayOrder(), .exactJSON([:]), .jsonPath("$.a", 1).jsonPath("$.b", 2),
        ]
        for message in messages { #expect(try await api.requests(.any().message(message)).isEmpty) }
    }

    @Test func endpoints() async throws {
        struct Note: StubEndpoint {
            let path = "/note"
            let name = "note"
            let type = "txt"
            let method: Stub.Method = .put
            let params = ["a": "1"]
        }
        let plain: any StubEndpoint = Endpoint.user
        #expect([plain.path, plain.name, plain.type] == ["/user", "user", "json"])
        #expect(plain.method == .get && plain.params == [:])
        let visit = Visit(target: "/note?a=1", method: "PUT")
        try await check([(Note().request, visit, Visit(target: "/note", method: "PUT"))])
        try await api.stub(endpoint: Note())
        #expect(try await visit.send(to: api).text == "note")
    }
}
