<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tapline</groupId>
    <artifactId>tapline-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>tapline-excel</artifactId>
  <name>Tapline Excel</name>
  <description>Excel workbooks for the file taps.</description>

  <properties>
    <module.name>dev.tapline.excel</module.name>
    <maven.javadoc.skip>true</maven.javadoc.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.tapline</groupId>
      <artifactId>tapline-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.dhatim</groupId>
      <artifactId>fastexcel-reader</artifactId>
      <version>0.20.2</version>
    </dependency>
    <dependency>
      <groupId>dev.tapline</groupId>
      <artifactId>tapline-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
