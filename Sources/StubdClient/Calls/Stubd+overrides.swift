extension Stubd {
    /// Changes how a stub answers in this scope, until the override is removed or the scope is reset.
    ///
    /// Of `response`, the status, delay, throttle and fault may be set, as in `.status(503).delayed(2)`.
    @discardableResult
    public func overrideStub(id: String, with response: Stub.Response) throws -> RegisteredStub {
        try connection.send(Call("PUT", "stubs", id, "override", body: .object(response.fields), read: Answer.decoded))
    }

    /// Changes how a stub answers in this scope, until the override is removed or the scope is reset.
    @discardableResult
    public func overrideStub(id: String, with response: Stub.Response) async throws -> RegisteredStub {
        try await connection.send(
            Call("PUT", "stubs", id, "override", body: .object(response.fields), read: Answer.decoded))
    }

    /// Lets the stub answer as it was written again.
    public func removeOverride(id: String) throws {
        try connection.send(Call("DELETE", "stubs", id, "override", read: Answer.ignored))
    }

    /// Lets the stub answer as it was written again.
    public func removeOverride(id: String) async throws {
        try await connection.send(Call("DELETE", "stubs", id, "override", read: Answer.ignored))
    }
}
