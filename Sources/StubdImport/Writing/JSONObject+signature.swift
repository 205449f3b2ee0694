import StubdJSON
import StubdManifest
import StubdText

extension JSONObject {
    /// Equal for stubs of which one would hide the other. It fails with what `stubd check` would say of the conditions.
    func signature() throws(ImportFailure) -> Fingerprint {
        var pattern = self["when"]?.object ?? [:]
        for name in ["method", "host", "path", "query"] where self[name] != nil { pattern[name] = self[name] }
        pattern["method"] = pattern["method"] ?? "GET"
        let document = Document(JSON.object(pattern).compact[...], file: nil)
        let signature = document.parse(as: "stub")?.journalPattern()?.signature
        guard let signature, document.problems.isEmpty else {
            throw ImportFailure(document.problems.first?.message ?? "no stub can match it")
        }
        return signature
    }
}
