#pragma once

#include <stagesim/kernel.hpp>

#include <vector>

namespace stagesim {

namespace detail {

/// What a front end gives a Module.
class KernelSource {
public:
    virtual ~KernelSource() = default;

    virtual std::vector<std::string> kernel_names() = 0;
    virtual Kernel kernel(const std::string& name) = 0;
};

} // namespace detail

/// The kernels of one source file. In a Session they share the file's variables in global and constant
/// memory. It is cheap to copy.
class Module {
public:
    /// Of kernels that were recorded with the DSL. `file` names it in messages.
    explicit Module(std::vector<Kernel> kernels, std::string file = "the module");
    /// For stagesim's own front ends.
    explicit Module(std::shared_ptr<detail::KernelSource> source) : source_(std::move(source)) {}

    /// In the order of the source.
    std::vector<std::string> kernel_names() const { return source_->kernel_names(); }

    /// An empty name asks for the only kernel. Throws an Error that lists the kernels if it is unclear which
    /// one is meant. An imported kernel is translated when it is first asked for, so another kernel's
    /// unsupported feature does not stand in its way.
    Kernel kernel(const std::string& name = {}) const { return source_->kernel(name); }

    /// All of them, in the order of the source.
    std::vector<Kernel> kernels() const;

private:
    std::shared_ptr<detail::KernelSource> source_;
};

} // namespace stagesim
