import StubdHTTP
import StubdJSON
import StubdTemplate
import StubdText

/// A response whose body has been stored.
struct Answer {
    var status: Int
    /// Each is a text, or a list of them.
    var headers = JSONObject()
    var fixture: String?
    var label: String?
    var isTemplate = false

    /// Leaves out what stubd would send anyway, and adds what it would not.
    mutating func settleHeaders() {
        let implied = fixture.map { MediaType.of(pathExtension: $0.pathExtension) }
        func squeezed(_ type: String?) -> String? { type?.lowercased().filter { $0 != " " } }
        if status == 204 || squeezed(headers["Content-Type"]?.string) == squeezed(implied) {
            headers["Content-Type"] = nil
        }
        // An `ETag` turns stubd's own rule off, and a client would go on showing a fixture that has been edited.
        if headers["ETag"] != nil { headers["Cache-Control"] = "no-store" }
    }

    /// A counter or a trace id in some header does not make a new answer.
    func isSame(as other: Answer) -> Bool {
        status == other.status && fixture == other.fixture
            && ["Content-Type", "Location", "Set-Cookie"].allSatisfy { headers[$0] == other.headers[$0] }
    }

    var fields: JSONObject {
        var fields = JSONObject()
        fields["name"] = label.map(JSON.string)
        if status != 200 { fields["status"] = JSON(status) }
        fields["fixture"] = fixture.map(JSON.string)
        if !headers.members.isEmpty { fields["headers"] = .object(headers) }
        // Without a `false`, `stubd check` would take the braces for a forgotten flag.
        let hasBraces = headers.members.contains { Template.isNeeded(for: $0.value.compact[...]) }
        if isTemplate || hasBraces { fields["template"] = .bool(isTemplate) }
        return fields
    }
}
