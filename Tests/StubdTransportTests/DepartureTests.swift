import StubdHTTP
import StubdTestSupport
import StubdText
import Testing

@testable import StubdTransport

@Suite struct DepartureTests {
    @Test func aHalfCloseIsWaitedOutForAnswersThatWillCome() throws {
        let server = try TestServer()
        let (client, exchange) = try server.openExchange(get("/manual") + get("/next"))
        client.halfClose()
        try server.roundTrip()
        try server.thread.run { exchange.respond(.ok, body: "late".bytes) }
        #expect(try [client.readResponse().text, client.readResponse().text] == ["late", "GET /next "])
        #expect(try client.readToEnd().isEmpty)
        #expect(server.abandoned.count == 0)
    }

    @Test func aHalfCloseAbandonsAParkedExchange() throws {
        let server = try TestServer()
        let (client, exchange) = try server.openExchange()
        try server.thread.run { exchange.isParked = true }
        client.halfClose()
        #expect(try server.abandoned.next() == "/manual")
        #expect(try client.readToEnd().isEmpty)
    }

    @Test func parkingAfterAHalfCloseAbandonsOnALaterTurn() throws {
        let server = try TestServer()
        let (client, exchange) = try server.openExchange()
        client.halfClose()
        try server.roundTrip()
        let abandonedInsideCall = try server.thread.run { [abandoned = server.abandoned] in
            exchange.isParked = true
            return abandoned.count
        }
        #expect(abandonedInsideCall == 0)
        #expect(try server.abandoned.next() == "/manual")
    }

    @Test func aFailedWriteAbandonsOnceAndAfterTheCall() throws {
        let server = try TestServer()
        let (client, exchange) = try server.openExchange()
        let abandonedInsideCall = try server.thread.run { [abandoned = server.abandoned] in
            client.reset()
            exchange.begin(.ok, length: nil)
            exchange.write(largeBody)
            return abandoned.count
        }
        #expect(abandonedInsideCall == 0)
        try server.waitForConnections(0)
        let abandonedInAll = try server.thread.run { [abandoned = server.abandoned] in abandoned.count }
        #expect(abandonedInAll == 1)
    }

    private static let stages = [
        "", "P", "GET / HT", post("/", "Content-Length: 9") + "abc",
        post("/", "Transfer-Encoding: chunked") + "5\r\nab",
        get("/answered"), get("/parked"), get("/parked") + get("/next"), get("/streaming"), get("/large"),
        get("/large", "Connection: close"), "refused\r\n", connect(to: "a.test:443"),
        connect(to: "a.test:443") + "\u{16}\u{3}\u{1}", get("/parked", "Upgrade: h2c", "HTTP2-Settings: "),
        webSocketRequest("/channel"), webSocketRequest("/channel") + "\u{1}", webSocketRequest("/closing"),
    ]

    private static let manners = [(false, false), (false, true), (true, false), (true, true)]

    @Test(arguments: stages, manners)
    func aClientThatVanishesLeavesNothingBehind(sent: String, manner: (isSecure: Bool, isReset: Bool)) throws {
        try expectNothingLeft(handler: answer) { server in
            let client = try server.connect(secure: manner.isSecure)
            try client.send(sent)
            try vanish(client, from: server, isReset: manner.isReset)
        }
    }

    @Test(arguments: ["mid-frame", "mid-head", "mid-body", "/answered", "/parked", "/streaming", "/large"], manners)
    func anHTTP2ClientThatVanishesLeavesNothingBehind(stage: String, manner: (isSecure: Bool, isReset: Bool)) throws {
        try expectNothingLeft(handler: answer) { server in
            let client = try RawHTTP2Client(over: server.connect(secure: manner.isSecure))
            switch stage {
            case "mid-frame": try client.socket.send([0, 0, 9, 1])
            case "mid-head": try client.send(.headers, on: 1, payload: [0x82])
            case "mid-body":
                try client.send(body: "abc".bytes, on: client.open("POST", "/", isWhole: false), isLast: false)
            default: try client.open("GET", stage)
            }
            try vanish(client.socket, from: server, isReset: manner.isReset)
        }
    }

    @Test(arguments: [false, true])
    func aClientThatVanishesInATLSHandshakeLeavesNothingBehind(isReset: Bool) throws {
        try expectNothingLeft(handler: answer) { server in
            try vanish(server.connect(sending: "\u{16}\u{3}\u{1}\u{1}\u{0}\u{1}"), from: server, isReset: isReset)
        }
    }

    @Test(arguments: 0..<10)
    func http2FramesInAnyOrderLeaveNothingBehind(seed: Int) throws {
        var random = SeededRandom(seed: seed)
        func below(_ limit: Int) -> Int { Int.random(in: 0..<limit, using: &random) }
        let targets = ["/answered", "/parked", "/streaming", "/channel"]
        try expectNothingLeft(handler: answer) { server in
            for _ in 0..<10 {
                let client = try RawHTTP2Client(over: server.connect(), window: below(3) * 100)
                var last = 1
                for _ in 0..<30 {
                    let id = max(1, last - 2 * below(3))
                    // The server may hang up at any point.
                    switch below(20) {
                    case 0..<9: last = (try? client.open("POST", targets[below(4)], isWhole: below(2) == 0)) ?? last
                    case 9..<14: try? client.send(body: "abc".bytes, on: id, isLast: below(2) == 0)
                    case 14..<17: try? client.cancel(id)
                    case 17..<19: try server.roundTrip()
                    default:
                        let kind = try #require(RawHTTP2Client.Kind(rawValue: UInt8(below(10))))
                        let payload = (0..<below(9)).map { _ in UInt8(below(256)) }
                        try? client.send(kind, flags: UInt8(below(256)), on: id, payload: payload[...])
                    }
                }
            }
            try server.roundTrip()
        }
    }

    private func vanish(_ client: RawClient, from server: TestServer, isReset: Bool) throws {
        try server.roundTrip()
        if isReset { client.reset() } else { client.close() }
    }

    private func answer(_ exchange: any Exchange) {
        switch String(lossy: exchange.head.target) {
        case "/parked": exchange.isParked = true
        case "/large": exchange.respond(.ok, body: largeBody)
        case "/streaming":
            exchange.begin(.ok, length: nil)
            exchange.write(largeBody)
            exchange.whenDrained { exchange.finish() }
        case "/channel", "/closing":
            let channel = exchange.upgrade(headers: [:], subprotocol: nil)
            channel?.onClose = { _ = (channel, exchange) }
            channel?.onMessage = { channel?.send($0) }
            if exchange.head.target.equals("/closing") { channel?.close(code: 1000, reason: "") }
        default: exchange.respond(.ok, body: [])
        }
    }
}
