import StubdCLibc
import StubdText

package enum Machine {
    package static var name: String {
        var name = [CChar](repeating: 0, count: 256)
        guard gethostname(&name, name.count - 1) == 0 else { return "localhost" }
        return String(lossy: name.prefix { $0 != 0 }.map { UInt8(truncatingIfNeeded: $0) })
    }
}
