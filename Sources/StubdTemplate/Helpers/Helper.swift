/// A function that templates can call. Its arity and options are checked when they are compiled.
final class Helper: Sendable {
    /// What it means as `{{#name}}…{{/name}}`.
    enum Block {
        /// Its result chooses between the block and its `else`.
        case condition
        /// The block's text is its first argument.
        case filter
        /// The same, for one that changes only white space, so that the block's own markup is not escaped.
        case layout
        /// The block's text is its last argument.
        case operand
        /// The block is rendered for each item of its second argument, and the texts take that one's place.
        case joining
    }

    static let named = [dates, chance, logic, numbers, texts, layout, formats, collections, json, xml].joined().reduce(
        into: [String: Helper]()
    ) { $0[$1.name] = $1 }

    let name: String
    let arity: ClosedRange<Int>
    let options: [String]
    let block: Block?
    /// Given all its arguments, it keeps its result under the name that the last one spells.
    let assignsToLastArgument: Bool
    let run: @Sendable (Arguments) throws -> TemplateValue

    init(
        _ name: String, _ arity: ClosedRange<Int>, options: [String] = [], block: Block? = nil,
        assignsToLastArgument: Bool = false,
        run: @escaping @Sendable (Arguments) throws -> TemplateValue
    ) {
        self.name = name
        self.arity = arity
        self.options = options
        self.block = block
        self.assignsToLastArgument = assignsToLastArgument
        self.run = run
    }
}
