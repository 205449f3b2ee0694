import StubdText

package struct Delay: Equatable, Sendable {
    package let range: ClosedRange<Duration>

    /// Added to it.
    package var tail: LogNormal?

    package init(_ range: ClosedRange<Duration>) { self.range = range }

    package static let zero = Delay(.zero ... .zero)

    func draw(using random: inout SeededRandom) -> Duration {
        let extra = tail?.draw(using: &random) ?? .zero
        guard range.lowerBound < range.upperBound else { return range.lowerBound + extra }
        return extra
            + .microseconds(
                Int64.random(in: range.lowerBound.microseconds...range.upperBound.microseconds, using: &random))
    }
}
