<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tapline</groupId>
    <artifactId>tapline-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>tapline-jdbc</artifactId>
  <name>Tapline JDBC</name>
  <description>What the database connectors share. It brings no driver.</description>

  <properties>
    <module.name>dev.tapline.jdbc</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.tapline</groupId>
      <artifactId>tapline-core</artifactId>
    </dependency>
    <dependency>
      <groupId>com.zaxxer</groupId>
      <artifactId>HikariCP</artifactId>
    </dependency>
  </dependencies>
</project>
