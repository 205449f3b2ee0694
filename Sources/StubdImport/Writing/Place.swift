import StubdHTTP
import StubdText

/// Where a path's stubs and fixtures go, and what they are called.
struct Place {
    /// The manifest's name, and that of its folder of fixtures.
    let resource: String
    /// What sets the path apart within its resource.
    let detail: String
    let pathExtension: String

    /// `/api/v2/users/7/avatar.png` is `7/avatar` of `users`.
    init(path: String) {
        var segments = path.bytes.decodedPathSegments.filter { !$0.isEmpty }.map(String.init(lossy:))[...]
        while segments.count > 1, segments.first.map(Self.isPrefix) == true { segments.removeFirst() }
        let ending = segments.last?.pathExtension ?? ""
        pathExtension = MediaType.of(pathExtension: ending) == MediaType.binary ? "" : ending
        if !pathExtension.isEmpty, let last = segments.popLast() {
            segments.append(String(lossy: last.utf8.dropLast(ending.utf8.count + 1)))
        }
        let isLooseFile = segments.count == 1 && !["", "json", "xml"].contains(pathExtension)
        resource = isLooseFile ? "assets" : (segments.popFirst() ?? "").slug(or: "root")
        let speaksForItself = !pathExtension.isEmpty && segments.last?.count ?? 0 >= 8
        detail = segments.isEmpty ? resource : segments.suffix(speaksForItself ? 1 : 3).joined(separator: " ")
    }

    /// These say nothing about what is behind them.
    private static func isPrefix(_ segment: String) -> Bool {
        let name = segment.lowercased()
        let isVersion = name.first == "v" && name.dropFirst().first?.isNumber == true
        return isVersion || ["api", "apis", "rest"].contains(name) || name.first == "{"
            || name.allSatisfy { $0.isNumber || $0 == "." || $0 == "-" }
    }
}
