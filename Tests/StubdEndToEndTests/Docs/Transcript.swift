import Foundation
import StubdTestSupport
import Testing

/// A `console` block: commands after `$ `, and what they print.
struct Transcript {
    private(set) var script = ""
    private(set) var shown = ""

    init(_ text: String) {
        for line in text.components(separatedBy: "\n") {
            if line.hasPrefix("$ ") {
                script += line.dropFirst(2) + "\n"
            } else if script.hasSuffix("\\\n") {
                script += line + "\n"
            } else {
                shown += line + "\n"
            }
        }
    }

    /// White space does not count, and `…` stands for any text.
    func shows(_ output: String) -> Bool {
        let parts = shown.filter { !$0.isWhitespace }.components(separatedBy: "…")
        let pattern = parts.map(NSRegularExpression.escapedPattern).joined(separator: ".*")
        return "<\(output.filter { !$0.isWhitespace })>".range(of: "^<\(pattern)>$", options: .regularExpression) != nil
    }
}

extension Page.Block {
    /// For a `console` block.
    func run(against api: TestClient) throws {
        let transcript = Transcript(text.replacing(":9080", with: ":\(api.port)"))
        let shell = try Program(
            ["sh", "-c", "exec 2>&1\n" + transcript.script], in: api.daemon.folder,
            environment: ["STUBD_PORT": "\(api.port)", "HOME": api.daemon.folder.url.path])
        let output = try shell.result().output
        let isAsShown = transcript.shows(output)
        #expect(isAsShown, "\(place) printed:\n\(output)")
    }
}

extension Folder {
    /// In a terminal, curl shows no progress meter.
    static func forTranscripts() throws -> Folder { try Folder([".curlrc": "silent\nshow-error\n"]) }
}
