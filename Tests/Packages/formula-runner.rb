# Stands in for the few parts of Homebrew that the formula uses, and runs its two blocks in the working folder.
#   ruby formula-runner.rb FORMULA PREFIX
require "pathname"
require "tmpdir"

module OS
  def self.mac?
    RUBY_PLATFORM.include?("darwin")
  end
end

class Formula
  class << self
    attr_reader :test_block

    %i[desc homepage url version depends_on uses_from_macos].each { |name| define_method(name) { |*| } }

    def test(&block)
      @test_block = block
    end
  end

  attr_reader :prefix, :testpath

  def run(prefix)
    @prefix = Pathname(prefix)
    install
    Dir.mktmpdir do |folder|
      @testpath = Pathname(folder)
      Dir.chdir(folder) { instance_eval(&self.class.test_block) }
    end
  end

  def bin
    prefix/"bin"
  end

  def system(*words)
    Kernel.system(*words, exception: true)
  end

  def shell_output(command)
    IO.popen(command, &:read).tap { raise "#{command} failed" unless $?.success? }
  end

  def assert_match(part, text)
    raise "#{part} is not in #{text}" unless text.include?(part)
  end
end

load File.expand_path(ARGV[0])
Object.const_get(File.basename(ARGV[0], ".rb").split("-").map(&:capitalize).join).new.run(ARGV[1])
