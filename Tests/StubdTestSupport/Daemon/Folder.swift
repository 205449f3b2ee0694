import Foundation
import StubdJSON
import StubdText

/// Content by path. A JSON string stands for the text that it holds, so that a test can spell a file as it likes.
package typealias Files = [String: JSON]

/// A temporary folder, which is removed with this object.
package final class Folder: Sendable {
    /// The checkout that these tests were built from.
    package static let project = URL(fileURLWithPath: #filePath).appendingPathComponent("../../../..").standardized

    package let url = Platform.temporaryFolder.appendingPathComponent("stubd-test-\(UUID())")

    package init(_ files: Files = [:]) throws {
        try FileManager.default.createDirectory(at: url, withIntermediateDirectories: true)
        try write(files)
    }

    deinit { try? FileManager.default.removeItem(at: url) }

    package func path(_ name: String) -> String { url.path + "/" + name }

    package func write(_ files: Files) throws {
        for (name, content) in files { try write(content.payload, to: name) }
    }

    /// In place, as a shell's `>` does.
    package func write(_ bytes: Bytes, to name: String) throws {
        try makeParent(of: name)
        try Data(bytes).write(to: URL(fileURLWithPath: path(name)))
    }

    package func read(_ name: String) throws -> String { try String(contentsOfFile: path(name), encoding: .utf8) }

    package func link(_ name: String, to destination: String) throws {
        try makeParent(of: name)
        try FileManager.default.createSymbolicLink(atPath: path(name), withDestinationPath: destination)
    }

    /// In one step, over whatever is there.
    package func move(_ name: String, to newName: String) throws {
        guard rename(path(name), path(newName)) == 0 else { throw HarnessFailure("cannot move \(name): \(errno)") }
    }

    package func remove(_ name: String) throws { try FileManager.default.removeItem(atPath: path(name)) }

    package func copy(fromProject names: String...) throws {
        for name in names {
            try FileManager.default.copyItem(atPath: Self.project.appendingPathComponent(name).path, toPath: path(name))
        }
    }

    private func makeParent(of name: String) throws {
        let parent = URL(fileURLWithPath: path(name)).deletingLastPathComponent()
        try FileManager.default.createDirectory(at: parent, withIntermediateDirectories: true)
    }
}
