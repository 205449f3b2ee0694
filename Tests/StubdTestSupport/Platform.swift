import Foundation

/// What Linux and macOS spell or do differently.
enum Platform {
    #if canImport(Glibc)
    static let streamSocket = Int32(SOCK_STREAM.rawValue)
    private static let descriptorLimit = Int32(RLIMIT_NOFILE.rawValue)
    static var blankSpawnOptions: (posix_spawn_file_actions_t, posix_spawnattr_t) { (.init(), .init()) }

    /// Gives the flags that the spawn needs for it.
    static func closeOtherDescriptors(_ actions: inout posix_spawn_file_actions_t) throws -> Int32 {
        let open = try FileManager.default.contentsOfDirectory(atPath: "/proc/self/fd").compactMap { Int32($0) }
        for descriptor in open where descriptor > 2 { posix_spawn_file_actions_addclose(&actions, descriptor) }
        return 0
    }
    #else
    static let streamSocket = SOCK_STREAM
    private static let descriptorLimit = RLIMIT_NOFILE
    static var blankSpawnOptions: (posix_spawn_file_actions_t?, posix_spawnattr_t?) { (nil, nil) }

    static func closeOtherDescriptors(_: inout posix_spawn_file_actions_t?) throws -> Int32 {
        POSIX_SPAWN_CLOEXEC_DEFAULT
    }
    #endif

    /// A Mac starts a process with 256, and some tests hold more connections than that.
    static func raiseDescriptorLimit() {
        var limits = rlimit()
        guard getrlimit(descriptorLimit, &limits) == 0 else { return }
        limits.rlim_cur = max(limits.rlim_cur, min(limits.rlim_max, 4096))
        setrlimit(descriptorLimit, &limits)
    }

    /// As a program that runs in it sees it. A Mac's lies behind a link, which `resolvingSymlinksInPath` keeps.
    static let temporaryFolder: URL = {
        let folder = FileManager.default.temporaryDirectory
        guard let path = realpath(folder.path, nil) else { return folder }
        defer { free(path) }
        return URL(fileURLWithPath: String(cString: path))
    }()
}
