import StubdText

/// The trimmed items of a comma-separated value, empty ones included.
struct ListItems: Sequence, IteratorProtocol {
    private var rest: ByteSlice?

    init(_ value: ByteSlice) { rest = value }

    mutating func next() -> ByteSlice? {
        guard let (item, after) = rest?.cut(at: ",") else { return nil }
        rest = after
        return item.trimmed
    }
}
