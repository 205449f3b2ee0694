import Foundation
import StubdClient
import Testing

@Suite(.serialized) struct FrozenResponses {
    private let bench: Bench
    private let api: Stubd

    init() async throws {
        bench = try Bench()
        api = try await bench.launch()
    }

    private func answer(to response: Stub.Response) async throws -> Visit.Answer {
        try await api.replaceAllStubs(with: [.get("/a").responds(response)])
        return try await Visit(target: "/a").send(to: api)
    }

    private func texts(_ count: Int) async throws -> String {
        var all = ""
        for _ in 0..<count { all += try await Visit().send(to: api).text }
        return all
    }

    @Test func bodies() async throws {
        let (ada, encoder, empty) = (#"{"name":"Ada"}"#, JSONEncoder(), Stub.Response.empty)
        let members: [String: any Encodable] = ["name": "Ada"]
        let (bytes, file) = (Data(ada.utf8), bench.fixtures.appendingPathComponent("user.json"))
        let bundle = try #require(Bundle(url: bench.fixtures))
        let typed: [String: [Stub.Response]] = [
            "application/json": [
                .json(["name": "Ada"]), .json(User()), .json(User(), encoder: encoder), .json(members), .json(bytes),
                empty.json(["name": "Ada"]), empty.json(User()), empty.json(User(), encoder: encoder),
                empty.json(members), .fixture("user.json"), empty.fixture("user.json"), .file(file),
                .resource("user.json", in: bundle), .json(["a": 1]).patched(["a": nil, "name": "Ada"]),
            ],
            "text/plain": [.text(ada), empty.text(ada)],
            "application/octet-stream": [.data(bytes), empty.data(bytes)],
            "a/b": [
                .data(bytes, contentType: "a/b"), empty.data(bytes, contentType: "a/b"),
                .file(file, contentType: "a/b"), .resource("user.json", in: bundle, contentType: "a/b"),
            ],
        ]
        for (type, responses) in typed {
            for (index, response) in responses.enumerated() {
                let answer = try await answer(to: response)
                #expect(answer.text == ada && answer["Content-Type"]?.hasPrefix(type) == true, "\(type) \(index)")
            }
        }
    }

    @Test func modifiers() async throws {
        let full = try await answer(
            to: .text("{{request.path}}").templated().status(.created).header("X-A", "1", "2").delayed(0.001)
                .settingState("a", to: "1").throttled(.bytesPerSecond(1_000_000)))
        #expect(full.status == 201 && full.text == "/a" && full["X-A"]?.filter(\.isNumber) == "12")
        #expect(try await api.state() == ["a": "1"])
        let plain = try await answer(
            to: .text("{{a}}").templated(false).delayed(0...0.001).settingState("a", to: nil).throttled(nil).fault(nil))
        #expect(plain.text == "{{a}}")
        #expect(try await api.state() == [:])
        for speed: Stub.Throttle in [.gprs, .edge, .threeG, .threeGPlus, .wifi] {
            #expect(try await answer(to: .status(202).text("a").throttled(speed)).status == 202)
        }
        for response: Stub.Response in [.fault(.close), .empty.fault(.reset)] {
            await #expect(throws: URLError.self) { try await answer(to: response) }
        }
        #expect(try await api.requests().last?.response?.fault == .reset)
    }

    @Test func anUpstream() async throws {
        let upstream = try await bench.launch()
        let address = try #require(URL(string: "http://127.0.0.1:\(upstream.url.port ?? 0)"))
        try await upstream.stub(.get("/a").responds(.text("far")))
        #expect(try await answer(to: .proxy(to: address)).text == "far")
        expect(try await api.requests().first?.upstream.map(\.port), is: Int??.self, address.port)
        try await upstream.close()
    }

    @Test func turnsAndPrecedence() async throws {
        let (root, turns): (RequestPattern, [Stub.Response]) = (.get("/"), [.text("a"), .text("b")])
        try await api.stub(root.responds(.text("a"), .text("b")).id("x").named("label").disabled(false))
        #expect(try await texts(3) == "abb")
        try await api.stub(
            root.responds(turns).cycling().id("x"), root.responds(.text("c")).priority(1).times(1),
            root.responds().priority(2).disabled())
        #expect(try await texts(4) == "caba")
        try await api.overrideStub(id: "x", with: .status(503))
        #expect(try await Visit().send(to: api).status == 503)
        try await api.removeOverride(id: "x")
        #expect(try await Visit().send(to: api).status == 200)
        try await api.stub([.get("/b").responds()], defaults: .any().responds(.status(.accepted)))
        #expect(try await Visit(target: "/b").send(to: api).status == 202)
    }

    @Test func messages() async throws {
        let ada = #"{"name":"Ada"}"#
        let messages: [Stub.Message] = [
            "a", "\(1)", .text("b").delayed(0.001), .json(["a": 1]).patched(["a": 2]), .json(User()),
            .json(User(), encoder: JSONEncoder()), .fixture("note.txt"), .text("c").event("tip"),
            .text("d").event(id: "7", retry: 2),
        ]
        let lines = try await answer(to: .events(messages)).text.components(separatedBy: "\n")
        let data = lines.filter { $0.hasPrefix("data: ") }.map { String($0.dropFirst(6)) }
        #expect(data == ["a", "1", "b", #"{"a":2}"#, ada, ada, "note", "c", "d"])
        #expect(Set(lines).isSuperset(of: ["event: tip", "id: 7", "retry: 2000"]))

        // Not every Foundation can open a WebSocket. Such a stub is accepted, and leaves plain requests alone.
        let reply: Stub.Reply = .on(.any.state("a", "1"), send: .data(Data([1])), .close(code: 4000, reason: "over"))
        for response: Stub.Response in [.webSocket(), .webSocket(subprotocol: "p", onOpen: ["a"], replies: [reply])] {
            #expect(try await answer(to: response).status == 404)
        }
    }

    @Test func settings() async throws {
        let pairs: [String: (on: Stubd.Setting, off: Stubd.Setting)] = [
            "delay": (.delay(1...2), .delay(nil)), "throttle": (.throttle(.wifi), .throttle(nil)),
            "fault": (.fault(.hang), .fault(nil)), "seed": (.seed(1), .seed(nil)), "now": (.now(Date()), .now(nil)),
            "offline": (.offline(true), .offline(false)),
        ]
        for (name, pair) in pairs {
            try await api.updateSettings(pair.on)
            let on = try await api.settings()[name]
            try await api.updateSettings(pair.off)
            let off = try await api.settings()[name]
            #expect(on != nil && on != off, "\(name)")
        }
        try await api.updateSettings(.now(Date(timeIntervalSince1970: 86_400 * 400)))
        #expect(try await answer(to: .text("{{now format='yyyy'}}").templated()).text == "1971")
    }
}
