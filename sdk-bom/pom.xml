<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- No parent: importing this must pin Tapline's artifacts and none of their dependencies. -->
  <groupId>dev.tapline</groupId>
  <artifactId>tapline-bom</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>

  <name>Tapline BOM</name>
  <description>The versions of Tapline's own artifacts.</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.tapline</groupId>
        <artifactId>tapline-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tapline</groupId>
        <artifactId>tapline-s3</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tapline</groupId>
        <artifactId>tapline-jdbc</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tapline</groupId>
        <artifactId>tapline-redshift</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tapline</groupId>
        <artifactId>tapline-td</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tapline</groupId>
        <artifactId>tapline-postgres</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tapline</groupId>
        <artifactId>tapline-parquet</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tapline</groupId>
        <artifactId>tapline-excel</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tapline</groupId>
        <artifactId>tapline-cli</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tapline</groupId>
        <artifactId>tapline-spark</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tapline</groupId>
        <artifactId>tapline-spark-bundle</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tapline</groupId>
        <artifactId>tapline-cascading</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tapline</groupId>
        <artifactId>tapline-testkit</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-deploy-plugin</artifactId>
          <version>3.1.4</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <!-- Declared so that `mvn spotless:apply` resolves in every module. -->
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
