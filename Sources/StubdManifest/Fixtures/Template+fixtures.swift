import StubdEngine
import StubdHTTP
import StubdJSON
import StubdNative
import StubdTemplate
import StubdText

extension Template {
    /// `nil` for a file that is not text, or has nothing to render. `name` is what messages call it.
    convenience init?(fixture name: String, at realPath: String, holding body: Body, dialect: Dialect)
        throws(FixtureFinder.Failure)
    {
        let bytes: Bytes
        do {
            if case .file = body, try OpenFile(reading: realPath).read(at: 0, count: 8192).contains(0) { return nil }
            bytes = try body.wholeBytes()
        } catch {
            let limit = ByteCount.text(FixtureShelf.largestProcessed)
            throw FixtureFinder.Failure(message: "\(name) cannot be a template, which takes up to \(limit): \(error)")
        }
        guard Self.isNeeded(for: bytes[...]), !bytes.contains(0),
            MediaType.of(pathExtension: realPath.pathExtension).hasPrefix("text/")
                || String(validUTF8: bytes[...]) != nil
        else { return nil }
        do {
            try self.init(bytes, dialect: dialect)
        } catch {
            let (line, column) = SourceText(bytes[...]).position(at: error.offset)
            throw FixtureFinder.Failure(message: "in \(name), line \(line), column \(column): \(error.message)")
        }
    }
}
