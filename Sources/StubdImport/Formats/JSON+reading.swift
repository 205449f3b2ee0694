import StubdJSON
import StubdText

// Producers disagree on which values stand in quotes.
extension JSON {
    var scalarText: String? { self == .null || array != nil || object != nil ? nil : string ?? text }
    var integer: Int? { scalarText.flatMap { JSONNumber(lenient: $0.trimmed.bytes)?.int } }
    var items: [JSON] { array ?? [] }
    var members: [(key: String, value: JSON)] { object?.distinctMembers ?? [] }

    /// From a list of objects with a name and a value, from one object, or from lines of text.
    var namedValues: CapturedExchange.Headers {
        if let lines = string?.bytes.split(separator: .lineFeed) {
            return lines.map { ($0.cut(at: ":").before.trimmed, $0.cut(at: ":").after?.trimmed ?? []) }
        }
        let pairs =
            object?.members
            ?? items.filter { $0["disabled"] != true }.map { pair in
                ((pair["name"] ?? pair["key"])?.scalarText ?? "", pair["value"] ?? .null)
            }
        return pairs.flatMap { name, value in (value.array ?? [value]).map { (name.bytes, ($0.scalarText ?? "").bytes) }
        }
    }
}
