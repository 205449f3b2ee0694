import Foundation

extension Stubd {
    /// Something that applies to every stub of a scope.
    public struct Setting: Sendable {
        let name: String
        let value: Payload

        /// Delays every stub that sets no delay of its own. `nil` takes it away.
        public static func delay(_ seconds: TimeInterval?) -> Self {
            Self("delay", seconds.map(Payload.init(seconds:)))
        }

        /// Delays every stub that sets no delay of its own, by a random number of seconds in this range.
        public static func delay(_ seconds: ClosedRange<TimeInterval>) -> Self {
            Self("delay", Payload(seconds: seconds))
        }

        /// Paces every stub that sets no speed of its own. `nil` takes it away.
        public static func throttle(_ throttle: Stub.Throttle?) -> Self { Self("throttle", throttle?.payload) }

        /// Fails every stub that sets no fault of its own. `nil` takes it away.
        public static func fault(_ fault: Stub.Fault?) -> Self { Self("fault", Payload(fault?.rawValue)) }

        /// Takes the network away: open responses and streams are reset, and so is each new request.
        public static func offline(_ isOffline: Bool) -> Self { Self("offline", Payload(isOffline)) }

        /// Makes random delays and the random values of templates the same in every run. `nil` takes it away.
        public static func seed(_ seed: Int?) -> Self { Self("seed", Payload(seed)) }

        /// Stops the clock that templates see at this time. `nil` takes it away.
        public static func now(_ date: Date?) -> Self {
            let formatter = ISO8601DateFormatter()
            formatter.formatOptions.insert(.withFractionalSeconds)
            return Self("now", Payload(date.map(formatter.string(from:))))
        }

        private init(_ name: String, _ value: Payload?) {
            self.name = name
            self.value = value ?? Payload(JSONValue.null)
        }
    }
}
