import StubdHTTP
import StubdJSON
import StubdManifest
import StubdText

extension Import {
    /// Lets a file be served without being imported first.
    package static let translator: ManifestSources.Translator = { content, path in
        guard ImportFormat(content: content) != nil else { return nil }
        do throws(ImportFailure) {
            let (text, omissions) = try manifest(of: content, at: path)
            let skipped = omissions.entries.filter(\.isSkipped).map {
                let others = $0.count > 1 ? " and \($0.count - 1) more" : ""
                return (Problem.Severity.warning, "skipped \($0.examples.first ?? "")\(others): \($0.reason)")
            }
            // On one line, so that no stub points to a line that only this text has.
            return ((try? JSON(parsing: text[...]))?.compact ?? text, skipped)
        } catch {
            return ([], [(.error, "this file cannot be served: \(error)")])
        }
    }
}

extension JSONObject {
    /// A stub or a response, with the content of each fixture in the place of its name.
    func inlining(_ fixtures: [String: Bytes], inheritsType: Bool = false) -> JSONObject {
        var fields = self
        let hasType = inheritsType || self["headers"]?["Content-Type"] != nil
        fields["responses"] = self["responses"]?.array.map { responses in
            .array(responses.compactMap(\.object).map { .object($0.inlining(fixtures, inheritsType: hasType)) })
        }
        guard let path = self["fixture"]?.string, let bytes = fixtures[path] else { return fields }
        let text = String(validUTF8: bytes[...])
        fields["fixture"] = nil
        fields[text == nil ? "base64" : "body"] = .string(text ?? Base64.encode(bytes[...]))
        if !hasType {
            let type = MediaType.of(pathExtension: path.pathExtension)
            fields["headers"] = (self["headers"] ?? [:]).setting(JSON(type), at: ["Content-Type"])
        }
        return fields
    }
}
