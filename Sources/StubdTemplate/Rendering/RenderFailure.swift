import StubdText

package struct RenderFailure: Error, CustomStringConvertible {
    package let description: String

    package init(_ description: String) { self.description = description }
}

/// A helper's failure that WireMock writes into the response. In a native stub, it fails the rendering.
struct Mishap: Error, CustomStringConvertible {
    let message: String
    let detail: String?

    init(_ message: String, detail: String? = nil) {
        self.message = message
        self.detail = detail
    }

    var description: String { message.abbreviated().printable + (detail.map { ": " + $0 } ?? "") }
}
