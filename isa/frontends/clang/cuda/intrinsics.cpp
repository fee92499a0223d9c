#include "isa/frontends/clang/cuda/calls.hpp"

#include <fmt/format.h>

#include <map>

namespace stagesim::isa::cuda {
namespace {

/// The PTX that one of LLVM's NVVM intrinsics stands for, with its result and then its arguments as operands.
std::optional<std::string> ptx_of(std::string_view intrinsic) {
    static const std::map<std::string_view, std::string_view> spellings{
        {"barrier0", "bar.sync 0"},
        {"barrier0.popc", "bar.red.popc.u32 $0, 0, $1"},
        {"barrier0.and", "bar.red.and.pred $0, 0, $1"},
        {"barrier0.or", "bar.red.or.pred $0, 0, $1"},
        {"bar.sync", "bar.sync $0"},
        {"bar.warp.sync", "bar.warp.sync $0"},
        {"barrier.sync", "barrier.sync $0"},
        {"barrier.sync.cnt", "barrier.sync $0, $1"},
        {"membar.cta", "membar.cta"},
        {"membar.gl", "membar.gl"},
        {"membar.sys", "membar.sys"},
        {"cp.async.commit.group", "cp.async.commit_group"},
        {"cp.async.wait.group", "cp.async.wait_group $0"},
        {"cp.async.wait.all", "cp.async.wait_all"},
        {"cp.async.ca.shared.global.4", "cp.async.ca.shared.global [$0], [$1], 4"},
        {"cp.async.ca.shared.global.8", "cp.async.ca.shared.global [$0], [$1], 8"},
        {"cp.async.ca.shared.global.16", "cp.async.ca.shared.global [$0], [$1], 16"},
        {"cp.async.cg.shared.global.16", "cp.async.cg.shared.global [$0], [$1], 16"},
    };
    constexpr std::string_view reads_register = "read.ptx.sreg.";
    if (intrinsic.starts_with(reads_register)) {
        return fmt::format("mov.u32 $0, %{}", intrinsic.substr(reads_register.size()));
    }
    const auto spelling = spellings.find(intrinsic);
    return spelling == spellings.end() ? std::nullopt : std::optional<std::string>(spelling->second);
}

} // namespace

std::optional<language::Components> translate_intrinsic(Builder& builder, const language::Call& call) {
    constexpr std::string_view prefix = "llvm.nvvm.";
    const std::string_view symbol = call.symbol;
    const auto text = symbol.starts_with(prefix) ? ptx_of(symbol.substr(prefix.size())) : std::nullopt;
    if (!text) {
        return std::nullopt;
    }
    language::Assembly assembly{.text = *text, .result_types = call.result_types};
    for (const language::CallArgument& argument : call.arguments) {
        assembly.inputs.push_back(argument.components.front());
        assembly.constraints += "r,";
    }
    return translate_inline_ptx(builder, assembly);
}

} // namespace stagesim::isa::cuda
