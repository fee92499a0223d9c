#include "sim/timing/devices/device.hpp"
#include "tests/support/catch.hpp"

namespace stagesim::sim {
namespace {

devices::Device extended(const std::string& fields) {
    return devices::parse_device("format = 1\nextends = \"fermi\"\n" + fields, "mine.toml");
}

} // namespace

TEST_CASE("Every figure of a built-in device has a source or is marked as an estimate") {
    CHECK(devices::builtin_device_names().size() == 11);
    for (const std::string& name : devices::builtin_device_names()) {
        const devices::Device device = devices::load_device(name);
        CHECK(device.name == name);
        CHECK_FALSE(device.validation_note.empty());
        for (const auto& [key, provenance] : device.provenance) {
            INFO(name << ": " << key);
            CHECK_FALSE(provenance.text.starts_with("no source"));
        }
    }
}

TEST_CASE("A printed value is read back as the same value") {
    const std::vector<devices::DeviceParameter> printed = device_parameters(devices::load_device("cypress"));
    std::vector<std::string> overrides;
    overrides.reserve(printed.size());
    for (const devices::DeviceParameter& parameter : printed) {
        overrides.push_back(parameter.key + "=" + parameter.value);
    }
    CHECK(std::ranges::equal(device_parameters(devices::load_device("g80", overrides)), printed, {},
                             &devices::DeviceParameter::value, &devices::DeviceParameter::value));
}

TEST_CASE("A file extends a device, and loses its validation") {
    const devices::Device device =
        extended("[chip]\ncompute_units = { value = 14, source = \"a data sheet\" }\nclock_mhz = 1150");
    CHECK(device.name == "mine");
    CHECK(device.chip_compute_units == 14);
    CHECK(device.chip_clock_mhz == 1150);
    CHECK(device.local_banks == 32);
    CHECK(device.provenance.at("chip.compute_units") == devices::Provenance{"a data sheet", false});
    CHECK(device.provenance.at("chip.clock_mhz").is_estimate);
    CHECK(device.validation == Validation::estimated);
}

TEST_CASE("What a device inherits is an estimate that names the card which it comes from") {
    for (const char* name : {"t4", "a100", "rtx4090"}) {
        const devices::Device device = devices::load_device(name);
        CHECK(device.validation == Validation::fitted);
        const devices::Provenance& inherited = device.provenance.at("barrier.latency");
        CHECK(inherited.is_estimate);
        CHECK_THAT(inherited.text, StartsWith("Taken from h100 (its source: "));
        CHECK_FALSE(device.provenance.at("chip.clock_mhz").is_estimate);
    }
}

TEST_CASE("A file with only the required fields has no lockstep and no limits") {
    const devices::Device device = devices::parse_device(R"(format = 1
        chip = { clock_mhz = 1000, compute_units = 1, wavefront_width = 32 }
        residency = { group_items = 256, groups = 1, wavefronts = 8, registers = 8192 }
        local = { bytes = 16384, group_bytes = 16384 }
        dram = { gigabytes_per_second = 100, latency = 400 })",
                                                         "least.toml");
    CHECK_FALSE(device.features_lockstep);
    CHECK(device.limits_grid_y == 0);
    CHECK(device.residency_barriers == 0);
    CHECK(device.local_granule_bytes == 1);
    CHECK(cuda_target(device) == 90);
    CHECK(extended("").features_lockstep);
}

TEST_CASE("A byte-order mark and CRLF make no difference") {
    CHECK(devices::parse_device("\xEF\xBB\xBF"
                                "format = 1\r\n\r\nextends = \"g80\"\r\nlocal.banks = 8\r\n",
                                "mine.toml")
              .local_banks == 8);
}

TEST_CASE("Overrides take numbers, words and lists") {
    const devices::Device device = devices::load_device(
        "h100", {"local.banks=16", "global.coalescing=in_order", "cost.float.latency=6"});
    CHECK(device.local_banks == 16);
    CHECK(device.global_coalescing == "in_order");
    CHECK(device.cost(devices::CostClass::floating).latency == 6);
    CHECK(devices::load_device("cell", {"lowering.passes=[\"schedule\"]"}).lowering.passes.back() ==
          "schedule");
}

TEST_CASE("The copy hardware decides how copies are lowered") {
    const auto expands = [](const devices::Device& device, const char* pass) {
        return std::ranges::count(device.lowering.passes, pass) != 0;
    };
    CHECK(expands(devices::load_device("cell", {"copy.engine=false"}), "group_copies_to_loops"));
    CHECK_FALSE(expands(devices::load_device("fermi", {"copy.engine=true"}), "group_copies_to_loops"));
    CHECK(expands(devices::load_device("h100", {"features.item_copies=false"}), "item_copies_to_loads"));
    CHECK_FALSE(expands(devices::load_device("h100"), "item_copies_to_loads"));
}

TEST_CASE("A mistake in a device is refused by name") {
    CHECK_THROWS_WITH(devices::load_device("h900"),
                      ContainsSubstring("unknown device 'h900'") && ContainsSubstring("h100"));
    CHECK_THROWS_WITH(extended("local.bnaks = 16"),
                      ContainsSubstring("mine.toml:3") && ContainsSubstring("nearest is 'local.banks'"));
    CHECK_THROWS_WITH(extended("local.banks = 12"), ContainsSubstring("local.banks must be a power of two"));
    CHECK_THROWS_WITH(extended("chip.compute_units = -1"),
                      ContainsSubstring("chip.compute_units must be a whole number"));
    CHECK_THROWS_WITH(extended("chip.clock_mhz = nan"), ContainsSubstring("chip.clock_mhz must be a number"));
    CHECK_THROWS_WITH(extended("local.carve_outs = 8"), ContainsSubstring("a list of whole numbers"));
    CHECK_THROWS_WITH(extended("local.carve_outs = [-8]"), ContainsSubstring("a whole number"));
    CHECK_THROWS_WITH(extended("copy.engine = 1"), ContainsSubstring("true or false"));
    CHECK_THROWS_WITH(extended("lowering.passes = [\"guess\"]"),
                      ContainsSubstring("lowering.passes must be from"));
    CHECK_THROWS_WITH(extended("local.banks = { source = \"here\" }"), ContainsSubstring("has no `value`"));
    CHECK_THROWS_WITH(extended("local.group_bytes = 100000"),
                      ContainsSubstring("local.group_bytes must be at most"));
    CHECK_THROWS_WITH(extended("[local"), ContainsSubstring("mine.toml:3: not valid TOML"));
    CHECK_THROWS_WITH(devices::parse_device("format = 2", "mine.toml"), ContainsSubstring("format = 1"));
    CHECK_THROWS_WITH(devices::parse_device("format = 1", "mine.toml"),
                      ContainsSubstring("chip.clock_mhz is missing"));
    CHECK_THROWS_WITH(devices::load_device("tests/sim/timing/devices/circle.toml"),
                      ContainsSubstring("goes round in a circle"));
    CHECK_THROWS_WITH(devices::load_device("h100", {"local.banks"}), ContainsSubstring("KEY=VALUE"));
}

} // namespace stagesim::sim
