/// What a bad network does to a response. What is `nil` is inherited: from `defaults`, and then from the settings.
package struct NetworkConditions: Sendable {
    package var delay: Delay?
    /// In bytes a second. `.some(nil)` cancels an inherited one.
    package var throttle: Int??
    /// `.some(nil)` cancels an inherited one.
    package var fault: Fault??

    package init() {}

    package func inheriting(_ parent: NetworkConditions) -> NetworkConditions {
        var merged = self
        merged.delay = delay ?? parent.delay
        merged.throttle = throttle ?? parent.throttle
        merged.fault = fault ?? parent.fault
        return merged
    }
}

package enum Fault: String, CaseIterable, Sendable {
    case reset, close, hang, truncate, garbage
}

/// Spreads a body over a time, in so many pieces.
package struct Dribble: Sendable {
    package let pieces: Int
    package let duration: Duration

    package init(pieces: Int, duration: Duration) {
        self.pieces = pieces
        self.duration = duration
    }
}
