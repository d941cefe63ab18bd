open class LAContext {
  public init() {}

  open var localizedReason: String = ""
}
