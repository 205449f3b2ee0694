// This folder is a program as a user of 1.0 would have written it. Every later release must compile and pass it
// without edits. Calls are spelled out, not referred to as functions, so a release may add defaulted parameters.

import Foundation
import StubdClient
import Testing

#if canImport(FoundationNetworking)
import FoundationNetworking
#endif

/// A folder of stubs, which is removed with this object, and the daemon that was built beside the tests.
final class Bench: Sendable {
    private let root = FileManager.default.temporaryDirectory.appendingPathComponent("stubd-frozen-\(UUID())")

    var stubs: URL { root.appendingPathComponent("stubs") }
    var fixtures: URL { stubs.appendingPathComponent("fixtures") }
    var arguments: [String] { ["--ca-dir", root.appendingPathComponent("ca").path, "--allow-upstream", "127.0.0.1"] }

    var program: URL {
        let bundle = Bundle(for: Bench.self).bundleURL
        let products = bundle.pathExtension == "xctest" ? bundle.deletingLastPathComponent() : bundle
        return products.appendingPathComponent("stubd")
    }

    init() throws {
        try FileManager.default.createDirectory(at: fixtures, withIntermediateDirectories: true)
        try write(#"{"id": "motd", "path": "/motd", "query": {"day": 1}, "body": "Rest"}"#, to: "api.json")
        try write(#"{"name":"Ada"}"#, to: "fixtures/user.json")
        try write("note", to: "fixtures/note.txt")
    }

    deinit { try? FileManager.default.removeItem(at: root) }

    func write(_ text: String, to name: String) throws {
        try Data(text.utf8).write(to: stubs.appendingPathComponent(name), options: .atomic)
    }

    func launch() async throws -> Stubd { try await Stubd.launch([stubs], arguments: arguments, executable: program) }
}

struct User: Codable, Equatable {
    var name = "Ada"
}

enum Endpoint: StubEndpoint {
    case user

    var path: String { "/user" }
    var name: String { "user" }
}

/// A request of the app under test.
struct Visit: Sendable, ExpressibleByStringLiteral {
    struct Answer: Sendable {
        let response: HTTPURLResponse
        let text: String

        var status: Int { response.statusCode }

        subscript(header: String) -> String? { response.value(forHTTPHeaderField: header) }
    }

    private static let session = URLSession(configuration: .ephemeral)

    var target = "/"
    var method = "GET"
    var headers: [String: String] = [:]
    var body: String?

    static func post(_ body: String, as type: String = "text/plain") -> Self {
        Self(method: "POST", headers: ["Content-Type": type], body: body)
    }

    static let upload = post(
        "--b\r\nContent-Disposition: form-data; name=\"f\"; filename=\"a.txt\"\r\nContent-Type: text/plain\r\n\r\nabc\r\n--b--\r\n",
        as: "multipart/form-data; boundary=b")

    @discardableResult
    func send(to api: Stubd) async throws -> Answer {
        let (data, response) = try await Self.session.data(for: request(to: api))
        return Answer(response: try #require(response as? HTTPURLResponse), text: String(decoding: data, as: UTF8.self))
    }

    /// Does not wait for the answer.
    func start(to api: Stubd) throws { Self.session.dataTask(with: try request(to: api)) { _, _, _ in }.resume() }

    private func request(to api: Stubd) throws -> URLRequest {
        var request = URLRequest(url: try #require(URL(string: api.url.absoluteString + target)))
        request.httpMethod = method
        request.allHTTPHeaderFields = headers
        request.httpBody = body.map { Data($0.utf8) }
        return request
    }
}

extension Visit {
    init(stringLiteral target: String) { self.init(target: target) }
}

/// Compares a value, and pins its exact type.
func expect<Actual, Value: Equatable>(
    _ value: Actual, is _: Value.Type, _ expected: Value, sourceLocation: SourceLocation = #_sourceLocation
) {
    #expect(Actual.self == Value.self && value as? Value == expected, "\(value)", sourceLocation: sourceLocation)
}

func json(_ data: Data) throws -> JSONValue { try JSONDecoder().decode(JSONValue.self, from: data) }
