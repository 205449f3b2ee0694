import Foundation
import StubdClient
import StubdTestSupport
import Testing

/// Stubs under a prefix play a daemon that is newer than the client.
@Suite(.blocking) struct LaterDaemonTests {
    @Test func newKeysAndNamesAreRead() throws {
        let daemon = try serve()
        let problem: JSONValue = ["severity": "note", "message": "m", "line": 1, "column": 1, "new": 1]
        let entry: JSONValue = [
            "id": 1, "time": "2026-01-05T10:00:00.123Z", "protocol": "HTTP/3", "method": "QUERY", "url": "/",
            "path": "/", "query": [:], "headers": [:], "response": ["fault": "stall", "durationMs": 1, "new": 1],
            "new": 1,
        ]
        try daemon.swiftClient.stub(
            .get("/later/__stubd/problems").responds(.json(["problems": [problem], "new": 1])),
            .get("/later/__stubd/requests/1").responds(.json(entry)),
            .get("/later/__stubd/events").responds(.events([.json([:]).event("holds")])),
            .post("/later/__stubd/reset").responds(.status(409).json(["error": "e", "problems": [], "message": "m"])))
        let later = Stubd(url: daemon.swiftClient.url.appendingPathComponent("later"))
        #expect(try later.problems().map(\.severity.rawValue) == ["note"])
        #expect(try later.request(id: 1).response?.fault == Stub.Fault(rawValue: "stall"))
        #expect(try later.events().next(timeout: 30)?.name.rawValue == "holds")
        let conflict = try #require(throws: StubdError.self) { try later.reset() }
        #expect(conflict.kind == .refused)
    }
}
