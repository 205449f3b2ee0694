import Foundation
import StubdClient
import Testing

@Suite struct FrozenValues {
    @Test func theEnvironmentNamesTheDaemon() {
        let given = ProcessInfo.processInfo.environment["STUBD_URL"].flatMap { URL(string: $0) }
        expect(Stubd.baseURL, is: URL?.self, given)
        #expect(Stubd().url.port == (given ?? URL(string: "http://localhost:9080"))?.port)
        expect(Stubd().scopeID, is: String?.self, nil)
    }

    @Test func jsonValues() throws {
        let list: JSONValue = [nil, true, 1, 1.5, "a\(1)", [], ["k": "v"]]
        let cases: [JSONValue] = [
            .null, .bool(true), .integer(1), .number(1.5), .string("a1"), .array([]), .object(["k": .string("v")]),
        ]
        #expect(list == .array(cases) && JSONValue.integer(1) == .number(1))
        #expect(try json(JSONEncoder().encode(list)) == list)
        expect(list[6]?["k"], is: JSONValue?.self, "v")
        expect(list[7], is: JSONValue?.self, .none)
        for (index, value) in cases.enumerated() {
            // With no default, so that a further case does not compile.
            let position =
                switch value {
                case .null: 0
                case .bool: 1
                case .integer: 2
                case .number: 3
                case .string: 4
                case .array: 5
                case .object: 6
                }
            #expect(position == index)
        }
    }

    private func spelled<Name: RawRepresentable & Hashable & Sendable>(_ names: [Name], _ raw: [Name.RawValue])
    where Name.RawValue: Equatable {
        #expect(names.map(\.rawValue) == raw && raw.map(Name.init(rawValue:)) == names)
    }

    @Test func names() {
        spelled(
            [Stub.Method.get, .head, .post, .put, .patch, .delete, .options, .any, "purge", .init(rawValue: "link")],
            ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "ANY", "PURGE", "LINK"])
        spelled(
            [Stub.Fault.reset, .close, .hang, .truncate, .garbage, .init(rawValue: "a")],
            ["reset", "close", "hang", "truncate", "garbage", "a"])
        spelled(
            [Stubd.Event.Name.request, .stubs, .problems, .reset, .init(rawValue: "a")],
            ["request", "stubs", "problems", "reset", "a"])
        spelled([Stubd.Problem.Severity.error, .warning, .init(rawValue: "a")], ["error", "warning", "a"])
        let statuses: [Stub.Status] = [
            .ok, .created, .accepted, .noContent, .movedPermanently, .found, .seeOther, .notModified,
            .temporaryRedirect, .permanentRedirect, .badRequest, .unauthorized, .paymentRequired, .forbidden, .notFound,
            .methodNotAllowed, .notAcceptable, .requestTimeout, .conflict, .gone, .preconditionFailed, .contentTooLarge,
            .unprocessableContent, .tooManyRequests, .internalServerError, .notImplemented, .badGateway,
            .serviceUnavailable, .gatewayTimeout, 418, .init(rawValue: 599),
        ]
        spelled(
            statuses,
            [
                200, 201, 202, 204, 301, 302, 303, 304, 307, 308, 400, 401, 402, 403, 404, 405, 406, 408, 409, 410, 412,
                413, 422, 429, 500, 501, 502, 503, 504, 418, 599,
            ])
        expect(StubdError.Kind.refused.description, is: String.self, "refused")
    }

    /// Only compiled.
    private func conformances() -> [[Any]] {
        let sendable: [any Sendable.Type] = [
            Stubd.self, Stub.self, Stub.Response.self, Stub.Message.self, Stub.Reply.self, Stub.Throttle.self,
            RequestPattern.self, MessagePattern.self, ValueMatcher.self, JSONValue.self, Stubd.Setting.self,
            Stubd.Event.self, Stubd.Events.self,
        ]
        let decodable: [any (Decodable & Sendable).Type] = [
            RecordedRequest.self, RecordedRequest.Response.self, RecordedRequest.NearMiss.self, RegisteredStub.self,
            Stubd.Journal.self, Stub.Status.self, Stubd.Problem.Severity.self,
        ]
        let records: [any (Decodable & Hashable & Sendable).Type] = [
            RecordedRequest.Part.self, RecordedRequest.NearMiss.Difference.self, RegisteredStub.Source.self,
            Stubd.Health.self, Stubd.Problem.self, Stubd.Hold.self, Stubd.ScopeInfo.self,
        ]
        let hashable: [any (Hashable & Sendable).Type] = [Stubd.ScopePort.self, StubdError.Kind.self]
        let identifiable: [any Identifiable.Type] = [RecordedRequest.self, RegisteredStub.self, Stubd.ScopeInfo.self]
        let printable: [any CustomStringConvertible.Type] = [StubdError.self, StubdError.Kind.self, Stubd.Problem.self]
        let errors: [any (LocalizedError & CustomDebugStringConvertible).Type] = [StubdError.self]
        return [sendable, decodable, records, hashable, identifiable, printable, errors]
    }
}
