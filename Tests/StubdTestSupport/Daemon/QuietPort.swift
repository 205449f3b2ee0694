import Foundation

private let lastQuietPort = Guarded(Int.random(in: 20_000..<30_000))

/// A free port for a test that must name one, or must find it closed. It lies below the range from which the
/// system hands out ports, so no other test is given it in the meantime.
package func quietPort() throws -> Int {
    for _ in 0..<100 {
        let port = lastQuietPort.update { last in
            last += 1
            return last
        }
        if canBind(port) { return port }
    }
    throw HarnessFailure("no port is free")
}

private func canBind(_ port: Int) -> Bool {
    var address = sockaddr_in()
    address.sin_family = sa_family_t(AF_INET)
    address.sin_port = UInt16(port).bigEndian
    address.sin_addr.s_addr = inet_addr("127.0.0.1")
    return Program.starting.withLock {
        let descriptor = socket(AF_INET, Platform.streamSocket, 0)
        defer { close(descriptor) }
        return withUnsafeBytes(of: address) {
            bind(descriptor, $0.baseAddress?.assumingMemoryBound(to: sockaddr.self), socklen_t($0.count)) == 0
        }
    }
}
