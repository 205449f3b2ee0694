extension Verification {
    /// The id of a stub that nothing is known of, if finding none of its requests would count as success.
    package func unknownStub(in scope: Scope) -> String? {
        guard atLeast == 0 else { return nil }
        for case .stub(let id) in patterns.flatMap(\.conditions) where scope.stub(id: id) == nil {
            if !scope.journal.entries.contains(where: { $0.stubID == id }) { return id }
        }
        return nil
    }
}
