import StubdHTTP
import StubdTestSupport
import StubdText
import StubdTransport
import Testing

@Suite struct ResponseTests {
    enum Manner: Sendable {
        case whole
        case streamed(length: Int?)
    }

    private static let framings: [(String, Int, Manner, String)] = [
        ("GET / HTTP/1.1", 200, .whole, "200 OK|Content-Length: 3||abc"),
        ("GET / HTTP/1.1", 299, .streamed(length: 3), "299 |Content-Length: 3||abc"),
        ("GET / HTTP/1.1", 200, .streamed(length: 2), "200 OK|Content-Length: 2||ab"),
        ("GET / HTTP/1.1", 200, .streamed(length: nil), "200 OK|Transfer-Encoding: chunked||1|a|2|bc|0||"),
        ("GET / HTTP/1.0", 200, .whole, "200 OK|Content-Length: 3|Connection: keep-alive||abc"),
        ("GET / HTTP/1.0", 200, .streamed(length: nil), "200 OK|Connection: close||abc"),
        ("HEAD / HTTP/1.1", 200, .whole, "200 OK|Content-Length: 3||"),
        ("HEAD / HTTP/1.1", 200, .streamed(length: 9), "200 OK|Content-Length: 9||"),
        ("HEAD / HTTP/1.1", 200, .streamed(length: nil), "200 OK|Transfer-Encoding: chunked||"),
        ("GET / HTTP/1.1", 204, .whole, "204 No Content||"),
        ("GET / HTTP/1.1", 304, .streamed(length: nil), "304 Not Modified||"),
    ]

    /// In `wire`, a bar stands for CR LF.
    @Test(arguments: framings)
    func anAnswerIsFramedForItsRequest(line: String, code: Int, manner: Manner, wire: String) throws {
        let head = ResponseHead(status: try #require(Status(code: code)), headers: ["Date": "mine"])
        let server = try TestServer { exchange in
            guard case .streamed(let length) = manner else { return exchange.respond(head, body: "abc".bytes) }
            exchange.begin(head, length: length)
            for piece in ["a", "", "bc"] { exchange.write(piece.bytes) }
            exchange.finish()
        }
        let request = line + "\r\nHost: x\r\nConnection: keep-alive\r\n\r\n"
        let client = try server.connect(sending: request + request)
        client.halfClose()

        var lines = wire.split(separator: "|", omittingEmptySubsequences: false)
        lines.insert("Date: mine", at: 1)
        let answer = "HTTP/1.1 " + lines.joined(separator: "\r\n")
        #expect(try String(lossy: client.readToEnd()) == (wire.contains("close") ? answer : answer + answer))
    }

    @Test func anAnswerCarriesTheDate() throws {
        let server = try TestServer()
        let before = server.thread.loop.now.microsecondsSince1970
        let date = try #require(try server.connect(sending: get("/")).readResponse()["Date"])
        let moments = stride(
            from: before, through: server.thread.loop.now.microsecondsSince1970 + 999_999, by: 1_000_000)
        #expect(moments.map { Timestamp(microsecondsSince1970: $0).httpDate }.contains(date))
    }

    @Test func anAnswerMayEndTheConnection() throws {
        var head = ResponseHead.ok
        head.closesConnection = true
        let server = try TestServer { $0.respond(head, body: largeBody) }
        let client = try server.connect(sending: get("/") + get("/"))
        let response = try client.readResponse()
        let isIntact = isSame(response.body, largeBody)
        #expect(isIntact)
        #expect(response["Connection"] == "close")
        #expect(try client.readToEnd().isEmpty)
    }

    @Test func aWriterIsResumedWhenTheClientHasTakenTheBacklog() throws {
        let server = try TestServer()
        let (client, exchange) = try server.openExchange()
        let backlogs = Mailbox<Int>()
        try server.thread.run {
            exchange.begin(.ok, length: largeBody.count)
            exchange.write(largeBody)
            exchange.whenDrained { backlogs.post(exchange.backlog) }
        }
        try server.roundTrip()
        #expect(try server.thread.run { exchange.backlog } > 0)
        #expect(backlogs.count == 0)
        _ = try client.readResponse()
        #expect(try backlogs.next() == 0)
    }

    @Test func withNoBacklogAWriterIsResumedOnALaterTurnUnlessTheExchangeEnds() throws {
        let events = Mailbox<String>()
        let server = try TestServer { exchange in
            exchange.whenDrained {
                events.post("resumed")
                exchange.whenDrained { events.post("too late") }
                exchange.respond(.ok, body: [])
            }
            events.post("returned")
        }
        try server.roundTrip()
        try server.waitForConnections(0)
        #expect(try (0..<events.count).map { _ in try events.next() } == ["returned", "resumed"])
    }

    @Test(arguments: [true, false])
    func aBodyThatFallsShortEndsTheConnection(isAborted: Bool) throws {
        let server = try TestServer { exchange in
            exchange.begin(.ok, length: largeBody.count * 2)
            exchange.write(largeBody)
            if isAborted { exchange.abort(.close) } else { exchange.finish() }
        }
        let client = try server.connect(sending: get("/"))
        #expect(try client.readHead()["Content-Length"] == String(largeBody.count * 2))
        #expect(try client.readToEnd().count == largeBody.count)
    }

    @Test func anAbortClosesWithoutAByteOrResets() throws {
        let server = try TestServer { $0.abort($0.head.target.equals("/reset") ? .reset : .close) }
        #expect(try server.connect(sending: get("/close")).readToEnd().isEmpty)
        #expect(throws: RawClient.Failure.reset) { try server.connect(sending: get("/reset")).readToEnd() }
    }

    @Test func anExchangeThatHasEndedDoesNothingAndHoldsNothing() throws {
        let server = try TestServer()
        let (client, exchange) = try server.openExchange()
        let holdsHandler = try server.thread.run {
            exchange.respond(.ok, body: "first".bytes)
            let heldBefore = exchange.onAbandon != nil
            exchange.respond(.ok, body: "again".bytes)
            exchange.begin(.ok, length: nil)
            exchange.write("more".bytes)
            exchange.finish()
            exchange.abort(.reset)
            exchange.onAbandon = {}
            return heldBefore || exchange.onAbandon != nil
        }
        #expect(!holdsHandler)
        try client.send(get("/next"))
        #expect(try [client.readResponse().text, client.readResponse().text] == ["first", "GET /next "])
    }
}
