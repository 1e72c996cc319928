# The unit names the program by its path, and the prefix is known only when installing.
install(CODE "configure_file(\"${CMAKE_CURRENT_SOURCE_DIR}/puzzled.service.in\"
  \"${CMAKE_CURRENT_BINARY_DIR}/puzzled.service\" @ONLY)")
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/puzzled.service DESTINATION lib/systemd/system)

# The docs, and what they link to, keep the layout of the source.
set(docs share/doc/puzzle)
install(FILES ../../README.md ../../CHANGELOG.md DESTINATION ${docs})
install(DIRECTORY ../../docs DESTINATION ${docs})
install(DIRECTORY ../../proto DESTINATION ${docs} FILES_MATCHING PATTERN *.proto)
install(DIRECTORY ../../engines/example DESTINATION ${docs}/engines)
install(FILES ../../engines/api/puzzle_engine.h DESTINATION ${docs}/engines/api)
install(DIRECTORY ../../client/examples DESTINATION ${docs}/client USE_SOURCE_PERMISSIONS
  PATTERN node_modules EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The puzzle maintainers")
set(CPACK_SET_DESTDIR ON)  # So that the systemd unit sees the final prefix.
set(CPACK_INSTALL_PREFIX /usr)
set(CPACK_INSTALLED_DIRECTORIES ${CMAKE_CURRENT_SOURCE_DIR}/etc /etc)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA conffiles postinst prerm postrm)
list(TRANSFORM CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
