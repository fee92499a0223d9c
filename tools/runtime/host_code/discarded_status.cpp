#include "tools/runtime/host_code/call_sites.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCDisassembler/MCDisassembler.h>
#include <llvm/MC/MCInst.h>
#include <llvm/MC/MCInstrAnalysis.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/MCTargetOptions.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/TargetParser/Host.h>

#include <set>

namespace stagesim::tools::host_code {
namespace {

/// A status that is still untouched after this many instructions is given the benefit of the doubt.
constexpr std::size_t most_instructions = 200;

/// The processor's instructions, as far as they concern the register in which a status is returned.
class StatusReader {
public:
    enum class Fate : std::uint8_t { overwritten, read, returned };

    StatusReader(const llvm::Target& target, const std::string& triple)
        : registers_(target.createMCRegInfo(triple)),
          syntax_(target.createMCAsmInfo(*registers_, triple, {})),
          processor_(target.createMCSubtargetInfo(triple, "", "")), opcodes_(target.createMCInstrInfo()),
          context_(llvm::Triple(triple), syntax_.get(), registers_.get(), processor_.get()),
          disassembler_(target.createMCDisassembler(*processor_, context_)),
          branches_(target.createMCInstrAnalysis(opcodes_.get())) {}

    /// The most that any path from this address does with the status.
    Fate follow(const llvm::object::SectionRef& section, llvm::StringRef code, std::uint64_t start) const {
        std::vector<std::uint64_t> pending{start};
        std::set<std::uint64_t> seen;
        Fate fate = Fate::overwritten;
        while (!pending.empty()) {
            const std::uint64_t address = pending.back();
            pending.pop_back();
            if (!seen.insert(address).second) {
                continue;
            }
            llvm::MCInst instruction;
            std::uint64_t size = 0;
            const auto bytes = llvm::arrayRefFromStringRef(code.substr(address - section.getAddress()));
            if (seen.size() > most_instructions ||
                disassembler_->getInstruction(instruction, size, bytes, address, llvm::nulls()) !=
                    llvm::MCDisassembler::Success ||
                reads_status(instruction)) {
                return Fate::read;
            }
            const llvm::MCInstrDesc& opcode = opcodes_->get(instruction.getOpcode());
            std::uint64_t target = 0;
            if (opcode.isReturn()) {
                fate = Fate::returned;
            } else if (opcode.isBranch()) {
                if (!branches_->evaluateBranch(instruction, address, size, target)) {
                    return Fate::read;
                }
                pending.push_back(target);
            }
            if (!opcode.isReturn() && !opcode.isUnconditionalBranch() && !opcode.isCall() &&
                !writes_status(instruction)) {
                pending.push_back(address + size);
            }
        }
        return fate;
    }

private:
    bool is_status(llvm::MCRegister candidate) const {
        return std::set<std::string_view>{"RAX", "EAX", "AX", "AL"}.contains(registers_->getName(candidate));
    }

    bool names_status(llvm::ArrayRef<llvm::MCOperand> operands,
                      llvm::ArrayRef<llvm::MCPhysReg> implied) const {
        return std::ranges::any_of(
                   operands,
                   [&](const llvm::MCOperand& each) { return each.isReg() && is_status(each.getReg()); }) ||
               std::ranges::any_of(implied, [&](llvm::MCPhysReg each) { return is_status(each); });
    }

    bool reads_status(const llvm::MCInst& instruction) const {
        const llvm::MCInstrDesc& opcode = opcodes_->get(instruction.getOpcode());
        const llvm::ArrayRef<llvm::MCOperand> operands(instruction.begin(), instruction.end());
        const llvm::StringRef name = opcodes_->getName(instruction.getOpcode());
        // Padding names the register, and so does the usual way of clearing it.
        const bool only_names_it = name.starts_with("NOOP") || (name.starts_with("XOR32rr") &&
                                                                operands[1].getReg() == operands[2].getReg());
        return !only_names_it &&
               names_status(operands.drop_front(opcode.getNumDefs()), opcode.implicit_uses());
    }

    bool writes_status(const llvm::MCInst& instruction) const {
        const llvm::MCInstrDesc& opcode = opcodes_->get(instruction.getOpcode());
        return names_status({instruction.begin(), opcode.getNumDefs()}, opcode.implicit_defs());
    }

    std::unique_ptr<llvm::MCRegisterInfo> registers_;
    std::unique_ptr<llvm::MCAsmInfo> syntax_;
    std::unique_ptr<llvm::MCSubtargetInfo> processor_;
    std::unique_ptr<llvm::MCInstrInfo> opcodes_;
    llvm::MCContext context_;
    std::unique_ptr<llvm::MCDisassembler> disassembler_;
    std::unique_ptr<llvm::MCInstrAnalysis> branches_;
};

StatusReader::Fate fate_after(const protocol::Frame& frame, const StatusReader& reader) {
    const auto binary = llvm::expectedToOptional(llvm::object::ObjectFile::createObjectFile(frame.file));
    if (!binary) {
        return StatusReader::Fate::read;
    }
    for (const llvm::object::SectionRef& section : binary->getBinary()->sections()) {
        if (section.isText() && frame.offset - section.getAddress() < section.getSize()) {
            return reader.follow(section, llvm::expectedToOptional(section.getContents()).value_or(""),
                                 frame.offset);
        }
    }
    return StatusReader::Fate::read;
}

} // namespace

bool discards_status(std::span<const protocol::Frame> frames) {
    const std::string triple = llvm::sys::getProcessTriple();
    if (llvm::Triple(triple).getArch() != llvm::Triple::x86_64) {
        return false;
    }
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetDisassembler();
    std::string problem;
    const StatusReader reader(*llvm::TargetRegistry::lookupTarget(triple, problem), triple);
    for (const protocol::Frame& frame : frames) {
        if (const StatusReader::Fate fate = fate_after(frame, reader); fate != StatusReader::Fate::returned) {
            return fate == StatusReader::Fate::overwritten;
        }
    }
    return false;
}

} // namespace stagesim::tools::host_code
