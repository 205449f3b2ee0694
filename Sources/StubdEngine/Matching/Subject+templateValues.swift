import StubdHTTP
import StubdJSON
import StubdTemplate
import StubdText

extension Subject {
    /// What a value in a template starts with.
    package static let templateRoots = ["request", "state"]
    /// The members of `request`.
    package static let templateParts = [
        "method", "url", "path", "baseUrl", "body", "params", "query", "headers", "cookies", "form", "json",
    ]

    /// What the templates of `stub` can read.
    package func templateValues(for stub: Stub) -> TemplateValue {
        let request = Self.record(names: { Self.templateParts }, member: { self.requestPart($0, for: stub) })
        let state = named(.state) { self.state.sorted.map(\.key.bytes) }
        return Self.record(
            names: { Self.templateRoots }, member: { $0 == "request" ? request : $0 == "state" ? state : .missing })
    }

    private func requestPart(_ name: String, for stub: Stub) -> TemplateValue {
        switch name {
        case "method": TemplateValue(request.head.method.description)
        case "url": TemplateValue(target.pathAndQuery)
        case "path":
            Self.record(
                whole: { JSON(self.target.path.isEmpty ? self.path : self.target.path) },
                member: {
                    $0.bytes.decimalValue.flatMap { self.segments.dropFirst($0).first }.map { TemplateValue($0) }
                        ?? .missing
                })
        case "baseUrl":
            TemplateValue(request.origin.bytes + Target(request.head.target).path.prefix(request.pathPrefixLength))
        case "body": TemplateValue(request.body[...])
        case "json": json.map(TemplateValue.json) ?? .missing
        case "params":
            .json(
                .object(
                    JSONObject(
                        (stub.pattern.path?.captures(in: segments) ?? []).map {
                            (String(lossy: $0.name), JSON($0.value))
                        })))
        case "query": Self.firstValues(query.map { ($0.name.decoded, $0.value.decoded) })
        case "cookies": Self.firstValues(request.cookies.map { ($0.name, $0.value) })
        case "form":
            Self.firstValues(
                parts?.map { ($0.name ?? [], $0.content) }
                    ?? Parameter.all(in: request.body[...]).map { ($0.name.decoded, $0.value.decoded) })
        case "headers": named(.headers) { self.request.head.headers.map(\.name.lowercased) }
        default: .missing
        }
    }

    private static func firstValues(_ pairs: [(ByteSlice, ByteSlice)]) -> TemplateValue {
        var seen = Set<ByteKey>()
        let firsts = pairs.filter { seen.insert(ByteKey($0.0)).inserted }
        return .json(.object(JSONObject(firsts.map { (String(lossy: $0), JSON($1)) })))
    }

    private func named(_ source: NamedSource, names: @escaping () -> [ByteSlice]) -> TemplateValue {
        Self.record(
            names: { names().map { String(lossy: $0) } },
            member: { self.values(of: ByteKey($0), in: source).first.map { TemplateValue($0.text) } ?? .missing })
    }

    private static func record(names: @escaping () -> [String], member: @escaping (String) -> TemplateValue)
        -> TemplateValue
    {
        record(whole: { .object(JSONObject(names().map { ($0, member($0).json) })) }, member: member)
    }

    /// Each part is made once, however often a loop asks for it.
    private static func record(whole: @escaping () -> JSON, member: @escaping (String) -> TemplateValue)
        -> TemplateValue
    {
        var members: [ByteKey: TemplateValue] = [:]
        var madeWhole: JSON?
        return .record(
            member: { name in
                let value = members[ByteKey(name)] ?? member(name)
                members[ByteKey(name)] = value
                return value
            },
            whole: {
                let json = madeWhole ?? whole()
                madeWhole = json
                return json
            })
    }
}
