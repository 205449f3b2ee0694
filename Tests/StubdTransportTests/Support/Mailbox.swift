import Foundation
import StubdTestSupport
import Testing

/// Carries values from the loop's thread to a test that waits for them.
final class Mailbox<Value>: @unchecked Sendable {
    private let condition = NSCondition()
    private var values: [Value] = []

    var count: Int { condition.withLock { values.count } }

    func post(_ value: Value) {
        condition.withLock {
            values.append(value)
            condition.signal()
        }
    }

    func next() throws -> Value {
        let deadline = Date(timeIntervalSinceNow: patience / .seconds(1))
        let value = condition.withLock {
            while values.isEmpty, condition.wait(until: deadline) {}
            return values.isEmpty ? nil : values.removeFirst()
        }
        return try #require(value, "nothing came")
    }
}
