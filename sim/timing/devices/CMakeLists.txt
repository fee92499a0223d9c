find_package(tomlplusplus REQUIRED)
stagesim_module(devices USES findings launch lowering LIBRARIES tomlplusplus::tomlplusplus)
stagesim_embed(stagesim_devices device_files .
    files/rv730.toml files/juniper.toml files/cypress.toml files/g80.toml files/fermi.toml files/cell.toml
    files/t4.toml files/a100.toml files/rtx4090.toml
    files/h100.toml files/h200.toml)
