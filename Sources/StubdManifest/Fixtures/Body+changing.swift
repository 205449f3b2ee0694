import StubdEngine
import StubdNative
import StubdText

extension Body {
    /// Bytes that are gzip already are left alone.
    package init(_ bytes: Bytes, compressing: Bool) {
        let needsCompression = compressing && !Compression.isGzip(bytes[...])
        self = .bytes(needsCompression ? Compression.gzip(bytes[...]) ?? bytes : bytes)
    }

    /// For a body that is to be changed before it is sent.
    package func wholeBytes() throws(FileError) -> Bytes {
        switch self {
        case .bytes(let bytes): bytes
        case .file(let realPath): try FileSystem.read(realPath, atMost: FixtureShelf.largestProcessed)
        case .template(let template): template.source
        case .declared, .upstream: []
        }
    }
}
