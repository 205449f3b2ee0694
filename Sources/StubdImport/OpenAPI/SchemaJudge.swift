import StubdJSON
import StubdNative
import StubdText

/// Says whether a value fits a schema of an API description. What it cannot judge, it lets pass.
struct SchemaJudge {
    private let document: JSONSchema?

    init(document root: JSON) {
        document = try? JSONSchema(Self.judgeable(root, in: References(root)), isEarlyDraft: true)
    }

    func accepts(_ value: JSON, by schema: JSON) -> Bool {
        if case .invalid = document?.check(value, byPart: schema) { false } else { true }
    }

    /// Without what would make the whole document be refused. Descriptions in use are full of it.
    private static func judgeable(_ json: JSON, in references: References) -> JSON {
        if let items = json.array { return .array(items.map { judgeable($0, in: references) }) }
        guard let object = json.object else { return json }
        func compiles(_ pattern: String) -> Bool { (try? RegularExpression(java: pattern, extent: .anywhere)) != nil }
        var kept: [(key: String, value: JSON)] = []
        for (key, value) in object.members {
            let isRefused =
                switch key {
                case "$ref": value.string.map { references.target(of: $0) == nil } == true
                case "pattern": value.string.map(compiles) == false
                case "patternProperties": !value.members.allSatisfy { compiles($0.key) }
                default: key == "$schema" || JSONSchema.unsupported.contains(key)
                }
            if !isRefused { kept.append((key, judgeable(value, in: references))) }
        }
        return .object(JSONObject(kept))
    }
}
