import StubdHTTP
import StubdJSON
import StubdNative
import StubdText

/// A request under examination. Each reading of it is made on first use, once, however many stubs ask.
package final class Subject {
    package let request: Request
    package let state: State
    package let target: Target
    /// The id of the stub that answered, once that is known.
    package internal(set) var stubID: String?
    /// When it came, for conditions on dates.
    let time: Timestamp
    /// Its number in the journal, once it has one.
    package internal(set) var entryID = 0
    /// Whether the body is a message that came over the request's WebSocket.
    var isMessage = false
    /// Made on first need, unless a search shares one among its requests.
    var budget: ExpressionBudget?
    /// How often an expression was given up.
    private(set) var abandonments = 0

    package init(
        _ request: Request, state: State = State(), stubID: String? = nil,
        time: Timestamp = Timestamp(microsecondsSince1970: 0)
    ) {
        self.time = time
        self.request = request
        self.state = state
        self.stubID = stubID
        target = request.target
    }

    package private(set) lazy var segments = target.path.decodedPathSegments
    package private(set) lazy var query = Parameter.all(in: target.query ?? [])
    private lazy var rest = RareReadings(of: request)

    package var path: ByteSlice { target.path.isEmpty ? "/".bytes : target.path.percentDecoded }
    package var json: JSON? { rest.json }
    package var parts: [FormPart]? { rest.parts }
    var xml: XMLDocument? { rest.xml }
    package var authority: Authority? { rest.authority }

    /// The body is parsed only once.
    func json(in value: Value) -> JSON? { value.isBody ? json : JSON(body: value.text) }
    func xml(in value: Value) -> XMLDocument? { value.isBody ? xml : XMLDocument(ifAny: value.text) }

    var graphQL: GraphQLRequest {
        let graphQL = rest.graphQL ?? GraphQLRequest(self)
        rest.graphQL = graphQL
        return graphQL
    }

    package var graphQLOperation: ByteSlice? { graphQL.operation }
    package var graphQLVariables: JSON? { graphQL.variables }

    package var scheme: String { String(lossy: request.origin.bytes.cut(at: ":").before) }
    package var port: Int { authority?.port ?? target.defaultPort ?? (request.head.isSecure ? 443 : 80) }

    func values(of name: ByteKey, in source: NamedSource) -> [Value] {
        switch source {
        case .query:
            query.compactMap {
                $0.name.reads(as: name.bytes) ? Value($0.value.decoded, alternative: $0.value.withPlusSigns) : nil
            }
        case .queryParameters: query.filter { $0.name.decoded == name.bytes }.map { Value($0.value.strictReading) }
        case .origin:
            [["scheme": scheme, "host": authority?.host, "port": String(port)][name.description]].compactMap {
                $0?.map { Value($0.bytes) }
            }
        case .headers: request.head.values(of: name.description).map { Value($0) }
        case .cookies: rest.cookies.filter { $0.name == name.bytes }.map { Value(cookie: $0.value) }
        case .form:
            parts?.filter { $0.name == name.bytes }.map { Value($0.content) }
                ?? rest.form.filter { $0.name.decoded == name.bytes }.map { Value($0.value.decoded) }
        case .state: state[name].map { [Value($0.bytes)] } ?? []
        }
    }

    package var abandonedExpressions: [String] { budget?.abandoned ?? [] }

    /// `evaluate` gives `nil` if it runs out of time, and so does this if the budget is spent.
    func attempt<Result>(_ expression: @autoclosure () -> String, _ evaluate: () -> Result?) -> Result? {
        if budget?.allows(expression()) ?? true {
            if let result = evaluate() { return result }
            budget = budget ?? ExpressionBudget()
            budget?.noteTimeout(of: expression())
        }
        abandonments += 1
        return nil
    }

    func sharing(_ budget: ExpressionBudget) -> Subject {
        self.budget = budget
        return self
    }
}

/// Most requests need none of these, and so need not make room for them.
private final class RareReadings {
    private let request: Request

    init(of request: Request) { self.request = request }

    lazy var json = request.body.isEmpty ? nil : JSON(body: request.body[...])
    lazy var xml = XMLDocument(ifAny: request.body[...])
    lazy var parts = FormPart.all(in: request.body[...], contentType: request.head["content-type"])
    lazy var form = Parameter.all(in: request.body[...])
    lazy var cookies = request.cookies
    lazy var authority = request.authority
    var graphQL: GraphQLRequest?
}

/// The parts of a request, and the state, that hold values by name.
package enum NamedSource: String, Sendable {
    case query, headers, cookies, form, state
    /// The query, with one reading of each value.
    case queryParameters
    /// `scheme`, `host` and `port`.
    case origin
}

extension XMLDocument {
    /// What does not look like XML is not worth loading the parser for.
    fileprivate convenience init?(ifAny text: ByteSlice) {
        let text = text.drop { $0 <= .space && $0 != 0 }
        guard text.prefix(4).contains(UInt8(ascii: "<")) else { return nil }
        try? self.init(text)
    }
}
