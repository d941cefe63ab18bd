/// The version of both executables. The packages take it from here.
package let projectVersion: String = "0.1.0"
