#pragma once

#include <stagesim/kernel.hpp>

#include <vector>

namespace stagesim {

namespace detail {

/// The interface through which a front end supplies a Module's kernels.
class KernelSource {
public:
    virtual ~KernelSource() = default;

    virtual std::vector<std::string> kernel_names() = 0;
    virtual std::vector<std::string> kernel_symbols() { return kernel_names(); }
    virtual Kernel kernel(const std::string& name) = 0;
};

} // namespace detail

/// The kernels of one source file. In a Session they share the file's variables in global and constant
/// memory. It is cheap to copy.
class Module {
public:
    /// Makes a module of kernels that were recorded with the DSL. Messages call the module `file`.
    explicit Module(std::vector<Kernel> kernels, std::string file = "the module");
    /// For stagesim's own front ends.
    explicit Module(std::shared_ptr<detail::KernelSource> source) : source_(std::move(source)) {}

    /// The kernels' names, in source order.
    std::vector<std::string> kernel_names() const { return source_->kernel_names(); }
    /// The same as the linker names them, which tells overloads apart. `kernel` takes these too.
    std::vector<std::string> kernel_symbols() const { return source_->kernel_symbols(); }

    /// Returns a kernel by name; an empty name selects the only kernel. Throws an Error that lists the
    /// kernels if the choice is unclear. Imported kernels are translated on demand, so an unsupported feature
    /// in one kernel does not affect the others.
    Kernel kernel(const std::string& name = {}) const { return source_->kernel(name); }

    /// All kernels, in source order.
    std::vector<Kernel> kernels() const;

private:
    std::shared_ptr<detail::KernelSource> source_;
};

} // namespace stagesim
