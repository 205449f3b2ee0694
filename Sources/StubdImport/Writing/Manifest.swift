import StubdJSON
import StubdText

/// The stubs of one file, and their text as a person would lay it out.
struct Manifest {
    private static let width = 120

    var stubs: [JSONObject] = []

    /// The headers that all stubs share are written once, as defaults.
    var text: Bytes {
        var stubs = stubs
        var root = JSONObject()
        if stubs.count > 1, let headers = stubs.extractCommonHeaders() { root["defaults"] = ["headers": headers] }
        root["stubs"] = .array(stubs.map(JSON.object))
        var text = Bytes()
        Self.lay(out: .object(root), depth: 0, room: 0, in: &text)
        return text + [.lineFeed]
    }

    /// What fits in `room` columns stays on one line, but each stub and each of its responses starts its own.
    private static func lay(out json: JSON, depth: Int, room: Int, in text: inout Bytes) {
        let entries: [(key: String?, value: JSON)] =
            json.array?.map { (nil, $0) } ?? json.object?.members.map { ($0, $1) } ?? []
        var left = room
        guard !entries.isEmpty, depth < 16 else {
            text += json.compact
            return
        }
        let isFlat = fits(json, in: &left)
        let indent = isFlat ? [] : [.lineFeed] + Bytes(repeating: .space, count: 2 * depth + 2)
        text += (json.array != nil ? "[" : isFlat ? "{ " : "{").utf8
        for (position, (key, value)) in entries.enumerated() {
            let lead = key.map { JSON.string($0).compact + ": ".utf8 } ?? []
            text += (position == 0 ? "" : isFlat ? ", " : ",").utf8
            text += indent + lead
            let room = isFlat ? .max : width - indent.count - lead.count
            lay(
                out: value, depth: depth + 1, room: depth == 0 && key == "stubs" || key == "responses" ? 0 : room,
                in: &text)
        }
        text += indent.dropLast(2) + (json.array != nil ? "]" : isFlat ? " }" : "}").utf8
    }

    private static func fits(_ json: JSON, in room: inout Int) -> Bool {
        if let items = json.array {
            room -= max(2, 2 * items.count)
            return room >= 0 && items.allSatisfy { fits($0, in: &room) }
        }
        if let members = json.object?.members {
            room -= 2 + 4 * members.count
            return room >= 0
                && members.allSatisfy { $0 != "responses" && fits(.string($0), in: &room) && fits($1, in: &room) }
        }
        room -= json.compact.count
        return room >= 0
    }
}

extension [JSONObject] {
    /// Takes the headers that every one has out of each.
    mutating func extractCommonHeaders() -> JSON? {
        var common = first?["headers"]?.object?.members ?? []
        guard common.count < 200 else { return nil }
        for fields in dropFirst() { common.removeAll { fields["headers"]?[$0.key] != $0.value } }
        guard !common.isEmpty else { return nil }
        for index in indices {
            var headers = self[index]["headers"]?.object ?? [:]
            for (name, _) in common { headers[name] = nil }
            self[index]["headers"] = headers.members.isEmpty ? nil : .object(headers)
        }
        return .object(JSONObject(common))
    }
}
