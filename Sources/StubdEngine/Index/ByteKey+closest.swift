import StubdText

extension Collection<ByteKey> {
    /// The keys that share most of their start and end with `key`: a measure cheap enough to take of thousands.
    func closest(_ limit: Int, to key: ByteKey) -> [ByteKey] {
        var best: [(unshared: Int, key: ByteKey)] = []
        for candidate in self {
            let scored = (unshared: Self.unsharedCount(candidate.bytes, key.bytes), key: candidate)
            if best.count == limit, let worst = best.last, worst < scored { continue }
            best.insert(scored, at: best.firstIndex { scored < $0 } ?? best.count)
            if best.count > limit { best.removeLast() }
        }
        return best.map(\.key)
    }

    /// The bytes in the middle that differ, less those at the ends that agree.
    private static func unsharedCount(_ one: ByteSlice, _ other: ByteSlice) -> Int {
        let shorter = Swift.min(one.count, other.count)
        var (start, end) = (0, 0)
        while start < shorter, one[one.startIndex + start].lowercased == other[other.startIndex + start].lowercased {
            start += 1
        }
        while start + end < shorter, one[one.endIndex - 1 - end] == other[other.endIndex - 1 - end] { end += 1 }
        return Swift.max(one.count, other.count) - 2 * (start + end)
    }
}
