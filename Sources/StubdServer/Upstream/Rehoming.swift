import StubdHTTP
import StubdText

/// Keeps a client with stubd, where an upstream's headers would lead it to the upstream or tie a cookie to that.
struct Rehoming {
    /// They would make the client look for this origin elsewhere, or over HTTPS only.
    private static let dropped = ["alt-svc", "strict-transport-security"]

    let upstream: BaseURL
    /// What takes the upstream's place in a URL. If it is empty, the URL becomes relative.
    let home: ByteSlice
    let isSecure: Bool

    func applied(to head: ResponseHead) -> ResponseHead {
        var result = head
        result.headers = HeaderBlock()
        for (name, value) in head.headers.fields where !Self.dropped.contains(where: name.equalsIgnoringCase) {
            let changed =
                switch String(lossy: name.lowercased) {
                case "location", "content-location": location(value)
                case "link": LinkHeader.rewriting(value, eachURL: location)
                case "set-cookie": cookie(value)
                default: value
                }
            result.headers.add(name, changed)
        }
        return result
    }

    private func location(_ value: ByteSlice) -> ByteSlice {
        let lacksScheme = value.starts(with: "//".utf8)
        if value.first == UInt8(ascii: "/"), !lacksScheme { return relative(path(value)) }
        let (reference, fragment) = value.cut(at: "#")
        let url = Target(lacksScheme ? (upstream.origin.isSecure ? "https:" : "http:").bytes + reference : reference)
        guard Origin(of: url) == upstream.origin else { return value }
        let rest = path(url.pathAndQuery) + (fragment.map { "#".bytes + $0 } ?? [])
        return home.isEmpty ? relative(rest) : home + rest
    }

    private func path(_ path: ByteSlice) -> ByteSlice { upstream.remainder(of: path) ?? path }

    /// Two slashes at the start would name a host.
    private func relative(_ path: ByteSlice) -> ByteSlice { path.starts(with: "//".utf8) ? "/.".bytes + path : path }

    private func cookie(_ value: ByteSlice) -> ByteSlice {
        var cookie = SetCookie(value)
        cookie.detachFromServer(isSecure: isSecure)
        cookie.update("path", path)
        return cookie.line
    }
}
